-- the common aggregates skip nulls
SELECT COUNT(*), COUNT(bottles), SUM(bottles), AVG(bottles), MIN(bottles), MAX(price), COUNT(DISTINCT bottles) FROM wines
----
= EXPR$0 LONG | EXPR$1 LONG | EXPR$2 LONG | EXPR$3 DOUBLE | EXPR$4 INT | EXPR$5 DOUBLE | EXPR$6 LONG
6 | 5 | 51 | 10.2 | 3 | 60 | 4

-- over no rows
SELECT COUNT(*), SUM(id), AVG(id), MIN(name), MAX(sold), COUNT(DISTINCT id), PERCENTILE(id, 50), VAR_POP(id) FROM wines WHERE id < 0
----
0 | NULL | NULL | NULL | NULL | 0 | NULL | NULL

-- null is a group
SELECT region, COUNT(*) AS n, AVG(price) FROM wines GROUP BY region ORDER BY n DESC, region
----
Burgundy | 3 | 32.75
Champagne | 1 | 30
Piedmont | 1 | 60
NULL | 1 | 8.5

-- a key by alias, and an expression over a key in another spelling
SELECT id % 2 AS odd, MOD(wines.ID, 2) * 10, SUM(id) FROM wines GROUP BY odd
----
1 | 10 | 9
0 | 0 | 12

-- an alias that hides a column, in the key's own expression
SELECT UPPER(region) AS region, COUNT(*) FROM wines WHERE id < 4 GROUP BY UPPER(region)
----
BURGUNDY | 2
CHAMPAGNE | 1

-- a key that is a test stays whole under NOT
SELECT NOT (id > 4), COUNT(*) FROM wines GROUP BY id > 4
----
true | 4
false | 2

-- HAVING and ORDER BY bring in their own aggregates
SELECT region FROM wines GROUP BY 1 HAVING MAX(price) > 10 ORDER BY SUM(id) DESC
----
Burgundy
Piedmont
Champagne

-- inside an aggregate a name is the column, outside it the alias
SELECT region, SUM(bottles) AS bottles FROM wines GROUP BY region HAVING bottles > 10 AND MIN(bottles) < 10
----
Burgundy | 21

-- HAVING without GROUP BY
SELECT COUNT(*) FROM wines HAVING MIN(id) > 1
----

-- a key that is not selected still divides the groups
SELECT region FROM wines WHERE id IN (1, 2, 6) GROUP BY region, organic
----
Burgundy
Burgundy

-- a constant key gives no group over no rows
SELECT 'all', COUNT(*) FROM wines WHERE id < 0 GROUP BY 1
----

-- FILTER
SELECT COUNT(*) FILTER (WHERE organic), AVG(price) FILTER (WHERE organic), COUNT(DISTINCT region) FILTER (WHERE id > 1), MAX(name) FILTER (WHERE id > 9) FROM wines
----
3 | 52.75 | 3 | NULL

-- FILTER guards its argument
SELECT SUM(14 / i) FILTER (WHERE i <> 0) FROM edges
----
-2

-- DISTINCT inside other aggregates
SELECT SUM(DISTINCT bottles), AVG(DISTINCT bottles), MAX(DISTINCT bottles) FROM wines
----
45 | 11.25 | 24

-- DISTINCT over groups
SELECT DISTINCT COUNT(*) FROM wines GROUP BY region ORDER BY COUNT(*)
----
1
3

-- sums keep every digit
SELECT SUM(i), SUM(l), SUM(exact), MAX(l), MIN(exact), MAX(raw), COUNT(DISTINCT exact), SUM(DISTINCT exact) FROM edges
----
2147483640 | 18014398509481984 | 12345678901234567890.5 | 9007199254740993 | 0.2 | 0aff | 2 | 12345678901234567890.3

-- the mean of decimals
SELECT AVG(exact) FROM edges WHERE i < 1
----
= EXPR$0 BIG_DECIMAL
0.2

-- text, times and truth
SELECT MIN(name), MAX(name), MIN(sold), BOOL_AND(organic), BOOL_OR(organic), MINMAXRANGE(bottles) FROM wines
----
Barolo | Volnay | 2024-01-31 10:15:00.0 | false | true | 21

-- statistics: 1 to 6 have a mean of 3.5 and squared distances of 17.5
SELECT VAR_POP(id) * 6, VAR_SAMP(id), STDDEV_SAMP(id) * STDDEV_SAMP(id), VAR_SAMP(id + 1e12), PERCENTILE(id, 0), PERCENTILE(id, 50), PERCENTILE(id, 100) FROM wines
----
17.5 | 3.5 | 3.5 | 3.5 | 1 | 4 | 6

-- one value has no sample variance
SELECT VAR_SAMP(id), VAR_POP(id) FROM wines WHERE id = 2
----
NULL | 0
