-- most settings are left out of a column's name
SELECT MODE(id, 'MAX'), DISTINCTCOUNTHLL(id, 12), DISTINCTCOUNTSMARTHLL(id), HISTOGRAM(id, 0, 6, 1), LISTAGG(region, '', true), COVAR_POP(id, 1) FROM wines WHERE id < 3
----
= mode(id) DOUBLE | distinctcounthll(id) LONG | distinctcountsmarthll(id) INT | histogram(id) DOUBLE_ARRAY | listagg(region) STRING | covarpop(id,'1') DOUBLE
2 | 2 | 2 | [2] | Burgundy | 0

-- but not a percentile's
SELECT PERCENTILE90(id), PERCENTILEEST(id, 50), PERCENTILETDIGEST(id, 50, 200), PERCENTILE50MV(scores), PERCENTILEMV(scores, 0) FROM wines
----
= percentile90(id) DOUBLE | percentileest(id, 50.0) LONG | percentiletdigest(id, 50.0, 200) DOUBLE | percentile50mv(scores) DOUBLE | percentilemv(scores, 0.0) DOUBLE
6 | 4 | 4 | 90 | 80

-- nor those of a funnel or a last value, which has the type that it names
SELECT LASTWITHTIME(id, sold, 'long'), FUNNELMAXSTEP(id, 9, 2, id = 1, id = 2) FROM wines
----
= lastwithtime(id,sold,'LONG') LONG | funnelmaxstep(9)  (id, equals(id,'1'),equals(id,'2')) INT
6 | 2

-- over no rows
SELECT MODE(id), COVAR_POP(id, id), PERCENTILEEST(id, 50), PERCENTILETDIGEST(id, 50), MINLONG(id), SUMLONG(id), SUM(scores), MINMV(scores), DISTINCTAVGMV(scores) FROM wines WHERE id < 0
----
-Infinity | -Infinity | -9223372036854775808 | NaN | 9223372036854775807 | 0 | 0 | Infinity | NaN

-- a group of one has no variance as a sample
SELECT region, VAR_SAMP(id), STDDEV_SAMP(id) FROM wines WHERE id = 3 GROUP BY region
----
Champagne | -Infinity | -Infinity

-- a precise sum has all the decimals of its scale
SELECT SUMPRECISION(exact, 30, 3) FROM edges
----
= sumprecision(exact) STRING
12345678901234567890.500
