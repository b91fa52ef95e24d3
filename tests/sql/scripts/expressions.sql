-- integers divide toward zero, at every step
SELECT i / 2, (i / 2) * 2, i % 2, i / 2.0, DIV(i, 2), INTDIV(i, 2) FROM edges WHERE i = -7
----
-3 | -6 | -1 | -3.5 | -3.5 | -4

-- LONG and BIG_DECIMAL are exact
SELECT l + 2, exact * 10, exact + 0.2, CAST(i AS BIGINT) + 1 FROM edges WHERE i > 0
----
9007199254740995 | 123456789012345678901 | 12345678901234567890.3 | 2147483648

-- overflow
SELECT i + 1 FROM edges
----
! QUERY_EXECUTION INT overflow in 2147483647 + 1

-- division by zero
SELECT 1 / i FROM edges
----
! QUERY_EXECUTION NULLIF

-- CASE computes only the branch that it takes
SELECT i, CASE WHEN i = 0 THEN NULL ELSE 14 / i END, CASE i WHEN 0 THEN 'zero' WHEN -7, 7 THEN 'seven' END FROM edges
----
2147483647 | 0 | NULL
-7 | -2 | seven
0 | NULL | zero

-- a failing constant in a branch that no row takes
SELECT CASE WHEN id > 0 THEN id ELSE 1 / 0 END, COALESCE(id, 1 / 0) FROM wines WHERE id = 2
----
2 | 2

-- COALESCE, NULLIF, LEAST and GREATEST
SELECT COALESCE(bottles, price, 0), NULLIF(id, 3), LEAST(bottles, id), GREATEST(name, 'C') FROM wines WHERE id IN (2, 3)
----
6 | 2 | 2 | Chablis
30 | NULL | NULL | C

-- CAST
SELECT CAST(price AS INT), CAST(-price AS BIGINT), CAST(price AS VARCHAR), id::DOUBLE / 2, CAST(organic AS INT), CAST(sold AS VARCHAR), CAST(name AS VARCHAR(3)), CAST(price / 3 AS DECIMAL(10, 2)) FROM wines WHERE id = 1
----
45 | -45 | 45.5 | 0.5 | 1 | 2024-01-31 10:15:00.0 | Vol | 15.17

-- a cast that fails names the value
SELECT CAST(name AS INT) FROM wines WHERE id = 3
----
! QUERY_EXECUTION Cannot read 'Brut' as INT

-- rounding
SELECT ROUND(price / 3, 2), ROUND(bottles, 5), FLOOR(price), CEIL(-price), FLOOR(id), ABS(-id), TRUNCATE(price / 3, 1) FROM wines WHERE id = 1
----
= EXPR$0 DOUBLE | EXPR$1 LONG | EXPR$2 DOUBLE | EXPR$3 DOUBLE | EXPR$4 INT | EXPR$5 INT | EXPR$6 DOUBLE
15.17 | 10 | 45 | -45 | 1 | 1 | 15.1

-- text functions give null for null
SELECT UPPER(name) || '/' || region, LENGTH(name), SUBSTR(name, 1, 3), SUBSTRING(name FROM 1 FOR 3), CONCAT(name, region, '-') FROM wines WHERE id > 4
----
NULL | 4 | os | Ros | NULL
MÂCON/Burgundy | 5 | âc | Mâc | Mâcon-Burgundy

-- regular expressions
SELECT REGEXP_REPLACE(name, '(.)a', '$1$1'), REGEXP_EXTRACT(name, 'l(.)', 1) FROM wines WHERE REGEXP_LIKE(name, '^[BV].*l')
----
Volnny | n
BBrolo | o

-- the calendar: 30 December 2024 is a Monday in week 1 of 2025
SELECT YEAR(sold), YEAROFWEEK(sold), WEEK(sold), DAYOFWEEK(sold), EXTRACT(QUARTER FROM sold), HOUR(sold, 'Asia/Tokyo') FROM wines WHERE id = 5
----
2024 | 2025 | 1 | 1 | 4 | 21

-- groups of time
SELECT TODATETIME(DATETRUNC('QUARTER', sold), 'yyyy-MM-dd') AS start, COUNT(*) FROM wines GROUP BY start ORDER BY start
----
2024-01-01 | 4
2024-10-01 | 1
2025-01-01 | 1

-- a week starts on Monday, and a zone's day at its own midnight
SELECT CAST(DATETRUNC('WEEK', sold) AS TIMESTAMP), CAST(DATETRUNC('DAY', sold, 'MILLISECONDS', 'Europe/Paris') AS TIMESTAMP) FROM wines WHERE id = 4
----
2024-03-25 00:00:00.0 | 2024-03-30 23:00:00.0

-- a month after 31 January is the end of February
SELECT sold + INTERVAL '1' MONTH, TIMESTAMPDIFF(DAY, sold, TIMESTAMP '2024-02-10 00:00:00') FROM wines WHERE id = 1
----
2024-02-29 10:15:00.0 | 9

-- the clock
SELECT id, NOW() FROM wines WHERE sold > AGO('P2D')
----
6 | 2025-01-02 00:00:00.0

-- one RAND is one number for each row, wherever its value is used
SELECT COUNT(*) FROM (SELECT RAND() AS r, ABS(RAND() - 0.5) AS d, CASE FLOOR(RAND() * 2) WHEN 0 THEN 1 WHEN 1 THEN 1 END AS side FROM wines) WHERE r = r AND d >= 0 AND side = 1
----
6
