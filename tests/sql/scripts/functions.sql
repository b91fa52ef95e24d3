-- the workers fetch a family and its library for the first query that needs them
SELECT name, crc32(toUtf8(name)) = crc32(toUtf8('Brut')), geoToH3(id, 0, 0) = geoToH3(3, 0, 0) FROM wines WHERE id = 3
----
Brut | true | true

-- a JSON path filters and groups
SELECT jsonExtractScalar(doc, '$.k', 'INT', 0) AS k, COUNT(*) FROM edges WHERE isJson(doc) GROUP BY 1 ORDER BY 1
----
= k INT | EXPR$1 LONG
0 | 2
1 | 1

-- a row with nothing at the path asks for a default
SELECT jsonExtractScalar(doc, '$.k', 'INT') FROM edges
----
! QUERY_EXECUTION Give jsonExtractScalar a default

-- a null argument gives null, and an absent part of a URL is empty
SELECT urlFragment('http://a.com/' || region) FROM wines WHERE id IN (4, 5) ORDER BY id
----
''
NULL

-- array functions take columns for any argument
SELECT arraySortInt(arrayPushBackInt(scores, id)), arrayContainsInt(scores, id + 87), toEpochSecondsBucketMV(ARRAY[6000], id) FROM wines WHERE id IN (2, 3) ORDER BY id
----
[2, 88] | false | [3]
[3, 85, 90, 95] | true | [2]

-- ST_Union joins the shapes of all segments: six squares of area 4, each half over the last
SELECT ST_Area(ST_Union(ST_GeomFromText(replace(replace('POLYGON ((a 0, b 0, b 2, a 2, a 0))', 'a', id), 'b', id + 2)))) FROM wines
----
14

-- a missing function gives the reason
SELECT region, distinctCountRawHLL(name) FROM wines GROUP BY region
----
! NOT_SUPPORTED bytes of a sketch

-- a pattern in a JSON path must match the whole text, and is left to the workers
SELECT jsonPathString('["Ab","abc","a"]', '$[?(@ =~ /a./i)]')
----
["Ab"]
