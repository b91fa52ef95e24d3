-- the bottles 12, 6, 6, 24 and 3 are 280.8 in squares from their mean of 10.2
SELECT VAR_POP(bottles), VAR_SAMP(bottles), POWER(STDDEV_POP(bottles), 2), POWER(STDDEV(bottles), 2) FROM wines
----
56.16 | 70.2 | 56.16 | 70.2

-- a covariance takes the five rows that have both, whose products of distances add up to 2.4
SELECT ROUNDDECIMAL(COVAR_POP(id, bottles), 9), ROUNDDECIMAL(COVAR_SAMP(bottles, id), 9) FROM wines
----
0.48 | 0.6

-- a line correlates wholly, and a constant not at all
SELECT CORR(id, 2 * id + 1), CORR(bottles, -bottles), CORR(id, 0.1) FROM wines
----
1 | -1 | NULL

-- one value has no variance as a sample
SELECT VAR_POP(price), VAR_SAMP(price), COVAR_SAMP(id, price), CORR(id, price) FROM wines WHERE id = 1
----
0 | NULL | NULL | NULL

-- a variance over a sliding frame: two values are half their distance from their mean
SELECT id, STDDEV_POP(bottles) OVER (ORDER BY id ROWS 1 PRECEDING) FROM wines ORDER BY id
----
1 | 0
2 | 3
3 | 0
4 | 0
5 | 9
6 | 10.5

-- 1 to 6 are even and flat, and too few values have no shape
SELECT ROUNDDECIMAL(SKEWNESS(bottles), 4), KURTOSIS(id), KURTOSIS(id) FILTER (WHERE id < 4), SKEWNESS(7) FROM wines
----
1.4965 | -1.2 | NaN | 0

-- the middle of 1 to 6 by each rule
SELECT PERCENTILE(id, 50), PERCENTILE50(id), PERCENTILEKLL(id, 50), MEDIAN(id), QUANTILE_CONT(id, 0.9) FROM wines
----
= EXPR$0 INT | EXPR$1 INT | EXPR$2 DOUBLE | EXPR$3 DOUBLE | EXPR$4 DOUBLE
4 | 4 | 3 | 3.5 | 5.5

-- the estimates are exact: the prices are 8.5, 20, 30, 45.5 and 60
SELECT PERCENTILEEST(price, 70), PERCENTILETDIGEST(price, 70, 200), PERCENTILESMARTTDIGEST(price, 0) FROM wines
----
= EXPR$0 LONG | EXPR$1 DOUBLE | EXPR$2 DOUBLE
45 | 45.5 | 8.5

-- a median for each group, of which one has no value
SELECT region, MEDIAN(bottles) FROM wines GROUP BY region
----
Burgundy | 6
Champagne | NULL
Piedmont | 6
NULL | 24

-- a running median
SELECT id, MEDIAN(bottles) OVER (ORDER BY id) FROM wines ORDER BY id
----
1 | 12
2 | 9
3 | 9
4 | 6
5 | 9
6 | 6

-- a percentile keeps every digit
SELECT PERCENTILE(l, 100), PERCENTILE(exact, 100), PERCENTILE(exact, 50) FROM edges
----
9007199254740993 | 12345678901234567890.1 | 0.2

-- a rank in a name has its limits too
SELECT PERCENTILE101(id) FROM wines
----
! SQL_VALIDATION from 0 to 100

-- a quantile is a fraction
SELECT QUANTILE_CONT(id, 50) FROM wines
----
! SQL_VALIDATION from 0 to 1,

-- the commonest value, and ties
SELECT MODE(bottles), MODE(region), MODE(id), MODE(id, 'MAX'), MODE(id, 'AVG'), MODE(id) FILTER (WHERE id < 0) FROM wines
----
= EXPR$0 INT | EXPR$1 STRING | EXPR$2 INT | EXPR$3 INT | EXPR$4 DOUBLE | EXPR$5 INT
6 | Burgundy | 1 | 6 | 3.5 | NULL

-- a bin holds its lower edge, the last its upper edge too, and values outside are in none
SELECT HISTOGRAM(bottles, 0, 24, 4), HISTOGRAM(bottles, ARRAY[4, 6, 12]), HISTOGRAM(scores, 80, 100, 2) FROM wines
----
[1, 2, 1, 1] | [0, 3] | [5, 5]

-- edges ascend
SELECT HISTOGRAM(id, ARRAY[1, 1]) FROM wines
----
! SQL_VALIDATION must ascend

-- bins have a limit
SELECT HISTOGRAM(id, 0, 1, 2000000000) FROM wines
----
! SQL_VALIDATION from 1 to 100000 bins
