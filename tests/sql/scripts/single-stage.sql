-- names spell the call out, and arithmetic is in doubles
SELECT ID, bottles / 8, Upper(name), id > 1, CAST(price AS INT) FROM wines WHERE id = 1
----
= id INT | divide(bottles,'8') DOUBLE | upper(name) STRING | greater_than(id,'1') BOOLEAN | cast(price,'INTEGER') INT
1 | 1.5 | VOLNAY | false | 45

-- aggregates are doubles, and a distinct count is an INT
SELECT COUNT(price), SUM(id), MAX(id), COUNT(DISTINCT name), PERCENTILE(id, 50), SUM(id) FILTER (WHERE id < 3 AND organic) FROM wines
----
= count(*) LONG | sum(id) DOUBLE | max(id) DOUBLE | distinctcount(name) INT | percentile(id, 50.0) DOUBLE | sum(id) FILTER(WHERE (id < '3' AND organic = 'true')) DOUBLE
6 | 21 | 6 | 6 | 4 | 1

-- a null reads as its default, yet IS NULL and COALESCE find it
SELECT id, bottles, region, COALESCE(bottles, 0) FROM wines WHERE bottles IS NULL OR region IS NULL
----
3 | -2147483648 | Champagne | 0
5 | 24 | null | 24

-- with null handling on
SET enableNullHandling = true; SELECT COUNT(bottles), MIN(bottles), SUM(id) FILTER (WHERE id < 0) AS none FROM wines
----
= count(bottles) LONG | min(bottles) DOUBLE | none DOUBLE
5 | 3 | NULL

-- over no rows
SELECT SUM(id), MIN(id), MAX(id), AVG(id) FROM wines WHERE id < 0
----
0 | Infinity | -Infinity | -Infinity

-- CASE without ELSE has no null to give
SELECT CASE WHEN id = 1 THEN 5 END, CASE WHEN id = 1 THEN 'a' END FROM wines WHERE id = 2
----
0 | ''

-- ten rows unless told
SELECT DISTINCT scores, grapes FROM wines ORDER BY scores, grapes
----
80 | grenache
80 | pinot
82 | grenache
82 | pinot
85 | chardonnay
85 | pinot
86 | chardonnay
88 | chardonnay
90 | chardonnay
90 | pinot

-- constants alone give one row
SELECT 1 + 1, 'a' FROM wines
----
= 2 LONG | 'a' STRING
2 | a

-- exact aggregates on request
SET autoRewriteAggregationType = true; SELECT SUM(l), MAX(l) FROM edges
----
= sumlong(l) LONG | maxlong(l) LONG
18014398509481984 | 9007199254740993

-- HAVING and OFFSET apply to groups
SELECT id FROM wines GROUP BY id HAVING id > 3 ORDER BY id LIMIT 5 OFFSET 1
----
5
6

-- a number against a text column is text
SELECT i, doc FROM edges WHERE "a.b" = 7
----
= i INT | doc JSON
2147483647 | {"k":1}

-- IS NULL and COALESCE find a null through an expression, and LEAST reads its default
SELECT id, bottles + 1 IS NULL, COALESCE(ABS(bottles), -1), LEAST(bottles, id) FROM wines WHERE bottles * 2 IS NULL OR id = 1
----
1 | false | 12 | 1
3 | true | -1 | -2147483648

-- under COALESCE, a CASE with no ELSE is null, while its conditions still read default values
SELECT id, COALESCE(CASE WHEN bottles < 0 THEN id END, -1) FROM wines WHERE id IN (2, 3)
----
2 | -1
3 | 3

-- after aggregation, integers are added and multiplied as LONGs
SELECT id + 1, COUNT(*) * 2, COUNT(*) / 2, SUM(id) + 1 FROM wines WHERE id = 1 GROUP BY id
----
= plus(id,'1') LONG | times(count(*),'2') LONG | divide(count(*),'2') DOUBLE | plus(sum(id),'1') DOUBLE
2 | 2 | 0.5 | 2

-- the name of a FILTER with NOT and LIKE
SELECT COUNT(*) FILTER (WHERE name NOT LIKE 'b_%'), COUNT(*) FILTER (WHERE name LIKE '%.%y') FROM wines
----
= count(*) FILTER(WHERE (NOT regexp_like(name,'^b.','i'))) LONG | count(*) FILTER(WHERE regexp_like(name,'\..*y$','i')) LONG
4 | 0

-- the smallest double prints as in Java
SELECT CAST(5e-324 * id AS VARCHAR) FROM wines WHERE id = 1
----
4.9E-324
