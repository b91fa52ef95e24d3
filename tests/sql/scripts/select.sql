-- names and types: a column as typed, an expression by its position
SELECT ID, name AS wine, bottles + 1, price * 2, organic FROM Wines WHERE id = 1
----
= ID INT | wine STRING | EXPR$2 INT | EXPR$3 DOUBLE | organic BOOLEAN
1 | Volnay | 13 | 91 | true

-- a star keeps the schema's order, and JSON is text
SELECT * FROM edges WHERE i = -7
----
= i INT | l LONG | f FLOAT | exact BIG_DECIMAL | raw BYTES | doc STRING | a.b STRING
-7 | 9007199254740992 | 2.5 | 0.2 | 00 | [] | 50%

-- no FROM
SELECT 1 + 2, 'it''s', 2.5, 5000000000, 99999999999999999999, NULL, X'0aff', TIMESTAMP '2024-01-31 10:00:00'
----
= EXPR$0 INT | EXPR$1 STRING | EXPR$2 DOUBLE | EXPR$3 LONG | EXPR$4 BIG_DECIMAL | EXPR$5 UNKNOWN | EXPR$6 BYTES | EXPR$7 TIMESTAMP
3 | it's | 2.5 | 5000000000 | 99999999999999999999 | NULL | 0aff | 2024-01-31 10:00:00.0

-- qualified and dotted names
SELECT e.i, a.b, e."a.b" FROM edges_OFFLINE e WHERE e.i = 0
----
0 | x | x

-- nulls sort last ascending
SELECT id FROM wines ORDER BY bottles, id DESC
----
6
4
2
1
5
3

-- nulls sort first descending, unless told
SELECT id FROM wines ORDER BY region DESC, price DESC NULLS LAST
----
5
4
3
1
2
6

-- ORDER BY an expression that is not selected, with an offset
SELECT name FROM wines WHERE price > 0 ORDER BY -price LIMIT 2 OFFSET 1
----
Volnay
Brut

-- in ORDER BY an alias hides a column
SELECT -id AS id FROM wines ORDER BY id LIMIT 2
----
-6
-5

-- an item that is repeated in ORDER BY is not applied twice
SELECT 10 - id AS id FROM wines ORDER BY 10 - id LIMIT 2
----
4
5

-- OFFSET alone, and a position
SELECT name, id FROM wines ORDER BY 2 OFFSET 4
----
Rosé | 5
Mâcon | 6

-- LIMIT 0
SELECT id FROM wines LIMIT 0
----
= id INT

-- DISTINCT keeps one null, and sorts by a function of what it selects
SELECT DISTINCT region FROM wines ORDER BY length(region) DESC, region
----
NULL
Champagne
Burgundy
Piedmont

-- a subquery in FROM
SELECT t.region, total FROM (SELECT region, SUM(bottles) AS total FROM wines GROUP BY region) t WHERE total > 10
----
Burgundy | 21
NULL | 24

-- a filter stays above a subquery's limit
SELECT id FROM (SELECT id FROM wines ORDER BY id LIMIT 3) WHERE id > 1
----
2
3

-- counting a subquery reads none of its columns
SELECT COUNT(*) FROM (SELECT * FROM wines LIMIT 4)
----
4

-- a subquery's aggregate gives a row even when it is not read
SELECT 7 FROM (SELECT MAX(id) FROM wines WHERE id < 0)
----
7

-- a star over two columns of one name
SELECT * FROM (SELECT id AS x, name AS x FROM wines) t ORDER BY 1 LIMIT 1
----
1 | Volnay

-- an inner filter guards an outer one
SELECT i FROM (SELECT i FROM edges WHERE i <> 0) WHERE 14 / i = -2
----
-7

-- SET overrides the caller's options
SET useMultistageEngine = false; SELECT 7 / 2 AS half FROM wines WHERE id = 1
----
= half DOUBLE
3.5
