-- the extremes of text and bytes
SELECT region, MIN(name), MAXSTRING(name), MIN(name) FILTER (WHERE id > 2) FROM wines WHERE id <> 4 GROUP BY region
----
Burgundy | Chablis | Volnay | Mâcon
Champagne | Brut | Brut | Brut
NULL | Rosé | Rosé | Rosé

-- typed forms keep every digit
SELECT MAXLONG(l), MINLONG(i), SUMLONG(l), SUMINT(i), MIN(raw), SUM0(i) FILTER (WHERE i = 1) FROM edges
----
9007199254740993 | -7 | 18014398509481984 | 2147483640 | 00 | 0

-- 12345678901234567890.5 rounds to the even digit
SELECT SUMPRECISION(exact, 20), SUMPRECISION(exact, 3), SUMPRECISION(exact + 1, 30, 0) FROM edges
----
12345678901234567890 | 12300000000000000000 | 12345678901234567894

-- an array stands for its elements: the scores are 80, 82, 85, 86, 88, 90, 90, 92, 95 and 97
SELECT SUM(scores), AVG(scores), MIN(grapes), MINMAXRANGE(scores), DISTINCTSUM(scores), PERCENTILE(scores, 40) FROM wines
----
= EXPR$0 LONG | EXPR$1 DOUBLE | EXPR$2 STRING | EXPR$3 DOUBLE | EXPR$4 LONG | EXPR$5 INT
885 | 88.5 | chardonnay | 17 | 795 | 88

-- the MV forms give doubles
SELECT DISTINCTSUMMV(scores), DISTINCTAVGMV(scores), PERCENTILEMV(scores, 90), PERCENTILEEST10MV(scores) FROM wines
----
= EXPR$0 DOUBLE | EXPR$1 DOUBLE | EXPR$2 DOUBLE | EXPR$3 LONG
795 | 88.333333333333 | 97 | 82

-- empty arrays have no elements
SELECT COUNTMV(VALUEIN(scores, 90)), AVGMV(VALUEIN(scores, 90)), SUMMV(VALUEIN(scores, 1)) FROM wines
----
2 | 90 | NULL

-- elements over a frame of rows
SELECT id, SUMMV(scores) OVER (ORDER BY id ROWS 1 PRECEDING), COUNTMV(grapes) OVER (ORDER BY id) FROM wines WHERE id < 5 ORDER BY id
----
1 | 182 | 1
2 | 270 | 2
3 | 358 | 4
4 | 367 | 5

-- arrays added by position
SELECT SUMARRAYLONG(scores), SUMARRAYDOUBLE(scores) FILTER (WHERE id < 3) FROM wines
----
[526, 269, 90] | [178, 92]

-- the approximate counts are exact
SELECT DISTINCTCOUNTHLL(region, 12), DISTINCTCOUNTULL(bottles), DISTINCTCOUNTHLLMV(grapes), DISTINCTCOUNTCPCSKETCH(scores), SEGMENTPARTITIONEDDISTINCTCOUNT(id) FROM wines
----
3 | 4 | 4 | 9 | 6

-- bytes would be sketches to Pinot
SELECT DISTINCTCOUNTHLL(raw) FROM edges
----
! NOT_SUPPORTED serialized sketches

-- organic wines are from Burgundy and Piedmont, and those up to 30 from Burgundy and Champagne
SELECT DISTINCTCOUNTTHETASKETCH(region, '', 'organic', 'price <= 30', 'SET_INTERSECT($1, $2)'),
DISTINCTCOUNTTHETASKETCH(region, 'nominalEntries=4096', 'organic', 'price <= 30', 'SET_UNION($1, $2)'),
DISTINCTCOUNTTHETASKETCH(region, '', 'organic', 'price <= 30', 'SET_DIFF($0, SET_INTERSECT($1, $2))') FROM wines
----
1 | 3 | 2

-- a set names only the filters that there are
SELECT DISTINCTCOUNTTHETASKETCH(region, '', 'organic', 'SET_UNION($1, $2)') FROM wines
----
! SQL_VALIDATION $0 to $1

-- the first and last by time pass over nulls
SELECT FIRSTWITHTIME(name, sold, 'STRING'), LASTWITHTIME(price, sold, 'DOUBLE'), LAST_WITH_TIME(organic, id, 'boolean') FROM wines
----
Volnay | 8.5 | true

-- as in Pinot, they are never null
SELECT FIRSTWITHTIME(name, sold, 'STRING'), LASTWITHTIME(price, sold, 'DOUBLE'), LASTWITHTIME(id, sold, 'INT') FROM wines WHERE id < 0
----
'' | NaN | -2147483648

-- the row at an extreme: by one key, by two, by text, and with a tie at 6 bottles
SELECT EXPR_MAX(name, price), EXPR_MIN(id, organic, price), ARG_MAX(scores, name), EXPR_MIN(name, bottles) FILTER (WHERE id < 6) FROM wines
----
Barolo | 2 | [90, 92] | Barolo

-- any value is not null if there is one
SELECT ANY_VALUE(price), ANY_VALUE(grapes) FROM wines WHERE id IN (2, 6)
----
20 | [chardonnay]

-- lists in an order
SELECT LISTAGG(name, '|') WITHIN GROUP (ORDER BY price DESC), ARRAY_AGG(bottles, 'LONG') WITHIN GROUP (ORDER BY id),
LISTAGG(DISTINCT grapes) WITHIN GROUP (ORDER BY id) FROM wines
----
= EXPR$0 STRING | EXPR$1 LONG_ARRAY | EXPR$2 STRING
Mâcon|Barolo|Volnay|Brut|Chablis|Rosé | [12, 6, 6, 24, 3] | pinot,chardonnay,nebbiolo,grenache

-- distinct values ascend
SELECT ARRAY_AGG(bottles, 'INT', true), ARRAY_AGG(DISTINCT grapes), ARRAYLENGTH(ARRAY_AGG(scores, 'INT')) FROM wines
----
[3, 6, 12, 24] | [chardonnay, grenache, nebbiolo, pinot] | 10

-- lists of no rows
SELECT ARRAY_AGG(id, 'INT'), LISTAGG(name, ',') FROM wines WHERE id < 0
----
[] | NULL

-- each row of a running list keeps its own
SELECT ARRAY_AGG(id) OVER (ORDER BY id) FROM wines WHERE id < 4 ORDER BY id
----
[1]
[1, 2]
[1, 2, 3]

-- three regions, of which two have an organic wine, of which one has any under 25
SELECT FUNNELCOUNT(STEPS(id > 0, organic, price < 25), CORRELATE_BY(region), SETTINGS('set')) FROM wines
----
[3, 2, 1]

-- the steps come at 1 and 2, at 3, and at 4, and a window ends before its length
SELECT FUNNELMAXSTEP(id, 1, 3, id < 3, id = 3, id = 4), FUNNELMAXSTEP(id, 2, 3, id < 3, id = 3, id = 4),
FUNNELMAXSTEP(id, 3, 3, id < 3, id = 3, id = 4), FUNNELMATCHSTEP(id, 2, 3, id < 3, id = 3, id = 4) FROM wines
----
1 | 2 | 3 | [1, 1, 0]

-- each mode stops a funnel that would be complete without it
SELECT FUNNELMAXSTEP(id, 9, 3, id = 1, id IN (2, 3), id = 4, 'strict_deduplication'),
FUNNELMAXSTEP(id, 9, 3, id = 1, id = 3, id IN (2, 4), 'strict_order'),
FUNNELMAXSTEP(id, 9, 2, id = 1, id = 3, 'mode=strict_order,keep_all'),
FUNNELMAXSTEP(0, 9, 2, id = 1, id = 3, 'strict_increase'),
FUNNELMAXSTEP(id, 9, 3, id = 1, id = 2, id = 5, 'maxStepDuration=2') FROM wines
----
2 | 1 | 1 | 1 | 2

-- an odd id and then an even one make three rounds
SELECT FUNNELCOMPLETECOUNT(id, 9, 2, id % 2 = 1, id % 2 = 0), FUNNELEVENTSFUNCTIONEVAL(id, 9, 2, id % 2 = 1, id % 2 = 0, 1, id * 10) FROM wines
----
3 | [3, 2, 2, 2, 10, 20, 30, 40, 50, 60]

-- the steps are 2 and then 3 apart, and the last has no next
SELECT FUNNELSTEPDURATIONSTATS(id, 9, 3, id = 1, id = 3, id = 6, 'durationFunctions=count,avg,max'),
FUNNELSTEPDURATIONSTATS(id, 9, 2, id = 1, id = 7, 'durationFunctions=count,median') FROM wines
----
[1, 2, 2, 1, 3, 3, 1, 0, 0] | [1, 0, 0, 0]

-- a funnel has as many conditions as it says
SELECT FUNNELMAXSTEP(id, 9, 3, id = 1, id = 2) FROM wines
----
! SQL_VALIDATION number of steps

-- and only known modes
SELECT FUNNELMAXSTEP(id, 9, 1, id = 1, 'strict') FROM wines
----
! SQL_VALIDATION no funnel mode 'STRICT'
