-- joins, subqueries and windows run here too, with this dialect's types and names
SELECT country, SUM(id), RANK() OVER (ORDER BY SUM(id)) FROM wines JOIN regions USING (region) WHERE id IN (SELECT id + 1 FROM wines) GROUP BY country ORDER BY 3
----
= country STRING | sum(id) DOUBLE | EXPR$2 LONG
Italy | 4 | 1
France | 11 | 2

-- the default limit is for the whole result, not its parts
SELECT COUNT(*) FROM (SELECT a.id FROM wines a, wines b UNION ALL SELECT 1)
----
37

-- the name of a lookUp
SELECT lookUp('regions', 'founded', 'region', region) FROM wines WHERE id = 5
----
= lookup('regions','founded','region',region) INT
-2147483648
