-- a null passes no comparison, nor its opposite
SELECT id FROM wines WHERE NOT (bottles > 6)
----
2
4
6

-- IN, BETWEEN and OR
SELECT id FROM wines WHERE name IN ('Brut', 'none') OR price BETWEEN 45.5 AND 60
----
1
3
4

-- NOT IN with a null is never true
SELECT COUNT(*) FROM wines WHERE id NOT IN (1, NULL)
----
0

-- IN takes columns too
SELECT id FROM wines WHERE 6 IN (id, bottles)
----
2
4
6

-- BETWEEN SYMMETRIC
SELECT id FROM wines WHERE id BETWEEN SYMMETRIC 3 AND 2
----
2
3

-- LIKE ignores case, and _ is one character
SELECT name FROM wines WHERE name LIKE 'b%' OR name LIKE 'M_CON'
----
Brut
Barolo
Mâcon

-- LIKE with an escape
SELECT i FROM edges WHERE "a.b" LIKE '%!%' ESCAPE '!'
----
-7

-- the tests that are never null
SELECT id, organic IS TRUE, organic IS NOT FALSE, organic IS NULL, bottles IS DISTINCT FROM 24 FROM wines WHERE id IN (3, 5)
----
3 | false | false | false | true
5 | false | true | true | false

-- three-valued logic
SELECT organic AND true, organic AND false, organic OR true, organic OR false, NOT organic FROM wines WHERE id = 5
----
NULL | false | true | NULL | NULL

-- an integer against a fraction, or a number past its range
SELECT id, id > 2.5, id = 2.5, id < 5000000000, 2.5 >= id FROM wines WHERE id IN (2, 3)
----
2 | false | false | true | true
3 | true | false | true | false

-- a LONG is compared exactly past 2^53
SELECT i FROM edges WHERE l = 9007199254740993
----
2147483647

-- a FLOAT equals the constant that it prints as
SELECT f FROM edges WHERE f = 0.1
----
0.1

-- decimals and bytes
SELECT i FROM edges WHERE exact > 12345678901234567890.09 OR raw = '00'
----
2147483647
-7

-- a time against text or millis
SELECT id FROM wines WHERE sold >= '2024-03-01' AND sold < 1735689600000
----
3
4
5

-- a filter that is constant
SELECT COUNT(*), MAX(id) FROM wines WHERE 1 = 0
----
0 | NULL

-- an earlier test guards a later one
SELECT i FROM edges WHERE i <> 0 AND 14 / i = -2
----
-7
