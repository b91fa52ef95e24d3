-- a value: the mean price is 32.8
SELECT id FROM wines WHERE price > (SELECT AVG(price) FROM wines)
----
1
4

-- a value of no rows is null
SELECT (SELECT name FROM wines WHERE id = 4), (SELECT name FROM wines WHERE id = 9), (SELECT scores FROM wines WHERE id = 1)
----
Barolo | NULL | [90, 92]

-- a value of several rows is an error
SELECT (SELECT name FROM wines)
----
! QUERY_EXECUTION gave several rows

-- but only for an outer row that asks for it
SELECT region, (SELECT name FROM wines w WHERE w.region = r.region) FROM regions r WHERE region <> 'Burgundy'
----
Champagne | Brut
Piedmont | Barolo
Rioja | NULL

-- a correlated count of no rows is 0, and a sum null
SELECT region, (SELECT COUNT(*) + founded FROM wines w WHERE w.region = r.region), (SELECT SUM(id) FROM wines w WHERE w.region = r.region) FROM regions r WHERE founded > 1930
----
Burgundy | 1939 | 9
Piedmont | 1967 | 4
Rioja | 1991 | NULL

-- correlated by an inequality, with a null among the outer values
SELECT id, (SELECT COUNT(*) FROM wines b WHERE b.price < a.price OR a.price IS NULL) FROM wines a WHERE id > 3
----
4 | 4
5 | 0
6 | 6

-- correlated under ORDER BY and LIMIT
SELECT region, (SELECT name FROM wines w WHERE w.region = r.region ORDER BY id DESC LIMIT 1 OFFSET 1) FROM regions r WHERE country = 'France'
----
Burgundy | Chablis
Champagne | NULL

-- correlated with HAVING, which can drop the row of totals
SELECT region, (SELECT COUNT(*) FROM wines w WHERE w.region = r.region HAVING COUNT(*) <> 1) FROM regions r
----
Burgundy | 3
Champagne | NULL
Piedmont | NULL
Rioja | 0

-- correlated two levels up
SELECT region FROM regions r WHERE EXISTS (SELECT 1 FROM wines a WHERE a.id = 2 AND EXISTS (SELECT 1 FROM wines b WHERE b.bottles = a.bottles AND b.region = r.region))
----
Burgundy
Piedmont

-- correlated through a union and an outer join
SELECT id, (SELECT SUM(x) FROM (SELECT w.id AS x UNION ALL SELECT b.y FROM (SELECT 1 AS y) a FULL JOIN (SELECT w.id * 10 AS y) b ON a.y = b.y)) FROM wines w WHERE id < 3
----
1 | 11
2 | 22

-- correlated with a group's key, beside aggregates
SELECT region, (SELECT country FROM regions r WHERE r.region = w.region), COUNT(*) FROM wines w GROUP BY region HAVING MAX(id) IN (SELECT bottles FROM wines) ORDER BY SUM(id)
----
Champagne | France | 1
Burgundy | France | 3

-- IN is null where it finds nothing but meets a null
SELECT id, id IN (SELECT bottles FROM wines), bottles IN (SELECT id FROM wines), bottles IN (SELECT id FROM wines WHERE id > 9) FROM wines WHERE id < 4
----
1 | NULL | false | false
2 | NULL | true | false
3 | true | NULL | false

-- so NOT IN passes no row if the subquery has a null
SELECT COUNT(*) FROM regions WHERE region NOT IN (SELECT region FROM wines)
----
0

-- and never a null, unless the subquery is empty
SELECT id FROM wines WHERE region NOT IN (SELECT region FROM regions WHERE country = 'France' AND id < 5)
----
4
5
6

-- NOT EXISTS has no such trap
SELECT region FROM regions r WHERE NOT EXISTS (SELECT * FROM wines w WHERE w.region = r.region)
----
Rioja

-- EXISTS under OR
SELECT id FROM wines w WHERE id = 5 OR EXISTS (SELECT 1 FROM regions r WHERE r.region = w.region AND founded > 1960)
----
4
5

-- a row is unlike another if any pair of cells differs
SELECT id, (region, bottles) IN (SELECT 'Burgundy', 6) FROM wines WHERE id < 4 UNION ALL SELECT 0, (1, NULL) IN (SELECT 1, 2)
----
1 | false
2 | true
3 | false
0 | NULL

-- rows compare from the left
SELECT id FROM wines WHERE (bottles, id) > (6, 2) AND (id, name) NOT IN ((5, 'Rosé'), (1, 'Brut'))
----
1
4

-- ANY and ALL, with a null and with no rows
SELECT id, id > ANY (SELECT bottles FROM wines), id < ALL (SELECT bottles FROM wines), id <> ALL (SELECT 2), id = ALL (SELECT id FROM wines WHERE id > 9) FROM wines WHERE id IN (2, 4)
----
2 | NULL | NULL | false | true
4 | true | false | true | true

-- correlated ALL
SELECT id FROM wines a WHERE name >= ALL (SELECT name FROM wines b WHERE b.region = a.region)
----
1
3
4
5

-- a subquery in the ON of a left join
SELECT r.region, w.id FROM regions r LEFT JOIN wines w ON w.region = r.region AND w.id = (SELECT MAX(id) FROM wines x WHERE x.region = r.region) AND w.id IN (SELECT bottles FROM wines)
----
Burgundy | 6
Champagne | 3
Piedmont | NULL
Rioja | NULL

-- LATERAL gives each region its two first wines
SELECT r.region, t.id FROM regions r LEFT JOIN LATERAL (SELECT id FROM wines w WHERE w.region = r.region ORDER BY id LIMIT 2) t ON t.id <> 3 ORDER BY 1, 2
----
Burgundy | 1
Burgundy | 2
Champagne | NULL
Piedmont | 4
Rioja | NULL

-- WITH may hide a table, name columns, and use what it has defined
WITH wines (n) AS (SELECT id FROM wines WHERE id < 3), pairs AS (SELECT a.n * 10 + b.n AS p FROM wines a, wines b) SELECT SUM(p) FROM pairs
----
66

-- VALUES finds each column's type
SELECT * FROM (VALUES (1, 'a'), (2.5, NULL), ((SELECT MAX(id) FROM wines), 'c')) AS v (n, s)
----
= n DOUBLE | s STRING
1 | a
2.5 | NULL
6 | c

-- UNION drops repeats, null too, and its ORDER BY covers all of it
SELECT region AS r FROM wines UNION SELECT NULL UNION SELECT region FROM regions ORDER BY r DESC LIMIT 3
----
NULL
Rioja
Piedmont

-- a branch has its own LIMIT in parentheses
(SELECT id FROM wines ORDER BY id DESC LIMIT 1) UNION ALL (SELECT 6) UNION ALL VALUES (7) ORDER BY 1
----
6
6
7

-- INTERSECT binds first, and matches nulls
SELECT 'x' UNION SELECT region FROM wines INTERSECT SELECT region FROM wines WHERE id > 4
----
x
Burgundy
NULL

-- EXCEPT ALL takes away one copy for each: three less one less one
SELECT region FROM wines EXCEPT ALL SELECT region FROM regions EXCEPT ALL SELECT 'Burgundy'
----
Burgundy
NULL

-- INTERSECT ALL keeps the fewer copies
SELECT region FROM wines INTERSECT ALL SELECT region FROM wines WHERE id < 3
----
Burgundy
Burgundy

-- MINUS is EXCEPT
SELECT region FROM regions MINUS SELECT region FROM wines
----
Rioja

-- CURRENT_DATE is a keyword where no column has the name
SELECT CURRENT_DATE, LOCALTIMESTAMP = CURRENT_TIMESTAMP, (SELECT current_date FROM (SELECT 1 AS current_date))
----
2025-01-02 00:00:00.0 | true | 1

-- NOT IN of rows drops those that a null on either side could make equal
SELECT id FROM wines WHERE (region, bottles) NOT IN (SELECT region, bottles FROM wines WHERE id IN (2, 3))
----
1
4
6

-- EXISTS with no correlation
SELECT EXISTS (SELECT * FROM wines), EXISTS (SELECT 1 FROM wines WHERE id < 0), EXISTS (SELECT MAX(id) FROM wines WHERE id < 0)
----
true | false | true

-- a bare NULL in set operations and subqueries
SELECT NULL, 1 IN (SELECT NULL), NULL > ANY (SELECT 1), (SELECT NULL) INTERSECT ALL (SELECT NULL, NULL, NULL, NULL UNION SELECT NULL, NULL, NULL, NULL)
----
NULL | NULL | NULL | NULL

-- a correlated subquery over rows that a LIMIT picks
SELECT COUNT(*), MIN(n) FROM (SELECT (SELECT COUNT(*) FROM wines b WHERE b.id >= a.id OR b.id < a.id) AS n FROM (SELECT id FROM wines LIMIT 2) a)
----
2 | 6

-- a subquery may compute values from an outer multi-value column
SELECT id, (SELECT COUNT(*) FROM wines v WHERE v.id <= arrayLength(w.scores) AND w.grapes = 'pinot'), (SELECT MAX(name) FROM wines v WHERE v.id = arrayMin(w.scores) - 84) FROM wines w WHERE id < 4
----
1 | 2 | Mâcon
2 | 0 | Barolo
3 | 3 | Volnay
