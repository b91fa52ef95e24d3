/** Every length at which one of the hashes changes its method, and its neighbours. */
const LENGTHS = [
  0, 1, 3, 4, 5, 7, 8, 9, 12, 13, 15, 16, 17, 24, 25, 31, 32, 33, 40, 41, 64, 65, 128, 143, 144, 200, 400,
];
export const ROW_COUNT = LENGTHS.length;

const bytesOf = (length) =>
  Buffer.from(Array.from({ length }, (_, i) => (i * 73 + length * 151) & 255)).toString('hex');

/** Each column's type, and the values that its rows take in turn. */
export const COLUMNS: Record<string, [string, unknown[]]> = {
  id: ['INT', LENGTHS.map((_, i) => i)],
  n: ['INT', [1, 2, 3, 7]],
  l: ['LONG', [0, -1, 255, '-9223372036854775808', '1234567890123456789']],
  flag: ['BOOLEAN', [true, false]],
  exact: ['BIG_DECIMAL', ['0', '-128', '128', '-0.001', '12345678901234567890.125']],
  bin: ['BYTES', LENGTHS.map(bytesOf)],
  s: ['STRING', ['', 'a', 'banana', 'é ~*+/&=', 'Ab 🍇']],
  word: ['STRING', ['', 'kitten', 'sitting', 'banana']],
  ms: ['LONG', [0, 1711846799999, 1711846800000, 1730613600000, 951782400123, 1735516800000, -86400001]],
  t: ['TIMESTAMP', [1711846799999, 951782400000]],
  times: ['LONG_ARRAY', [[0], [1711846799999, 1711846800000], [951782400123, 1735516800000, 5]]],
  ints: ['INT_ARRAY', [[3], [10, 2, 3, 2], [1, 7, -4]]],
  words: ['STRING_ARRAY', [['b'], ['pear', 'B', 'a', 'pear'], ['é', 'a', 'z']]],
  v: [
    'FLOAT_ARRAY',
    [
      [0.1, 0.2, 0.3],
      [0, 0, 0],
      [-1.7, 2000.3, 1e-3],
    ],
  ],
  lon: ['DOUBLE', [2.35, -122.4194, 0, 179.9, 1 / 3]],
  lat: ['DOUBLE', [48.85, 37.7749, 0, -89.5, 1e-5]],
  ip: ['STRING', ['192.0.2.77', '010.001.0.255', '2001:DB8:0:0:1:0:0:7', '::1', '2001:db8:0:1:1:1:1:1']],
  url: [
    'STRING',
    [
      'https://www.Example.com:443/a/b%20c/?q=1&r=x+y&flag&q=2#top',
      'http://ann:pw@www.shop.example.co.uk/a//b?x=%20',
      'ftp://example.org',
      'http://192.0.2.1:8080/x?',
      'http://[2001:db8::1]:80/p#',
      'example.com/path?q=4',
      '//example.net/p',
      'http://example.com/a b',
      'http://localhost/%zz',
      '',
    ],
  ],
  doc: [
    'STRING',
    [
      '{"a":1,"b":{"c":[1,2.5,3],"d":"x"},"items":[{"k":"p","n":1,"tags":["u"]},{"k":"q","n":5},{"k":"Pq","n":"5"}]}',
      '{"a":1.50,"b":{"c":[4],"d":true,"2":1,"1":2},"items":[],"big":12345678901234567890.5,"a b":7}',
      '{"a":"12","b":{"c":[],"d":null},"items":[{"k":null,"n":9007199254740993}],"big":9007199254740993}',
      '{"a":2.0,"b":{"c":[1e2,0.00001,12345678.5,-1200.0,0.0,0.00000012],"d":{"e":"é\\n\\""}}}',
      '[{"a":7},[8,9]]',
      'not json',
    ],
  ],
  wkt: [
    'STRING',
    [
      'POINT (1 2)',
      'point(0.1234567891234 -0.00001)',
      'POINT EMPTY',
      'MULTIPOINT (1 1, 3 4)',
      'LINESTRING (0 0, 3 4, 3 9)',
      'MULTILINESTRING ((0 0, 1 1), (2 2, 3 3, 9 3))',
      'POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 1 2, 2 2, 1 1))',
      'MULTIPOLYGON (((0 0, 0 1, 1 1, 0 0)), ((5 5, 9 5, 9 9, 5 5), (7 6, 8 7, 8 6, 7 6)))',
      'POLYGON EMPTY',
      'POINT (4 2)',
    ],
  ],
  area: [
    'STRING',
    [
      'POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 1 2, 2 2, 1 1))',
      'POLYGON ((-135 85, -45 84, 45 83, 135 85, -135 85))',
      'POLYGON ((170 -10, -170 -10, -170 10, 170 10, 170 -10))',
    ],
  ],
};

const each = (names, call) => names.split(' ').map((name) => call.replace('?', () => name));
const SQUARE = "ST_GeomFromText('POLYGON ((0 0, 4 0, 4 5, 0 5, 0 0))')";
const COLLECTION = "ST_GeomFromText(concat(concat('GEOMETRYCOLLECTION (POINT (1 2), ', area), ')'))";

const PATHS = [
  '$.a',
  'a',
  '$.b',
  '$.big',
  '$.b.d',
  "$[''a b'']",
  '$.b.c[-1]',
  '$.b.c[0,2]',
  '$.b.c[1:]',
  '$.b.c[:-1]',
  '$.b.*',
  "$.b[''c'',''d'']",
  '$[1][0]',
  '$..n',
  '$..c[0]',
  '$..*',
  '$.items[*].k',
  '$.items[?(@.n > 1)].k',
  '$.items[?(@.n == 5)].k',
  "$.items[?(@.k != ''p'' && (@.n <= 5 || @.tags))].k",
  '$.items[?(!@.tags)].k',
  '$.items[?(@.k =~ /p.*/i)].n',
  "$.items[?(@.k in [''p'',''q''])].n",
  "$.items[?(@.tags contains ''u'')].n",
  '$.items[?(@.n == $.a)].k',
  '$..[?(@.n == 1)].k',
  '$.b.c[?(@ >= 2.5)]',
  '$.b.c.length()',
  '$.b.c.sum()',
  '$.b.c.max()',
  '$.b.c.first()',
  '$.b.keys()',
];

export const CALLS = [
  ...PATHS.map((path) => `jsonExtractScalar(doc, '${path}', 'STRING', 'none')`),
  ...each('INT LONG FLOAT DOUBLE TIMESTAMP', "jsonExtractScalar(doc, '$.a', '?', '0')"),
  "jsonExtractScalar(doc, '$.items[*].k', 'STRING_ARRAY', 'none')",
  "jsonExtractScalar(doc, '$.items[*].tags[0]', 'STRING_ARRAY')",
  // Pinot takes these only of constants, outside ingestion.
  ...each('jsonPathString jsonPathLong jsonPathDouble jsonPathExists', `?('{"a":12345678.50}', '$.a')`),
  `jsonPathString('{"a":[1.0,{"b":"x"}]}', '$.a')`,
  `jsonPathLong('{"a":"x"}', '$.a', 3)`,
  `jsonPathExists('{}', '$..nothing')`,
  `jsonFormat('a"b')`,
  ...each('$.* $.b.c[*] $..n $..**', "jsonExtractKey(replace(doc, 'not json', '{}'), '?')"),
  "jsonExtractKey(doc, '$..**', 'maxDepth=2; dotNotation=true')",
  ...each('doc s', 'isJson(?)'),

  ...each('md2 md5 sha sha224 sha256 sha512 adler32 crc32 crc32c murmurHash2 murmurHash2Bit64', '?(bin)'),
  ...each('cityHash32 cityHash64 cityHash128 toBase64 base64Encode bytesToHex fromAscii', '?(bin)'),
  ...each('2Bit64 3Bit32 3Bit64 3Bit128 3X64Bit32 3X64Bit64 3X64Bit128', 'murmurHash?(bin, id - 9)'),
  'cityHash64(bin, l)',
  'cityHash64(bin, l, n)',
  'fromBase64(remove(toBase64(bin), chr(61)))',
  'base64Decode(base64Encode(bin))',
  ...each('murmurHash2UTF8 toAscii urlEncode encodeUrl urlEncodeFormComponent toUUIDBytes', '?(s)'),
  ...each('UTF-8 ISO-8859-1 UTF-16 UTF-16LE UTF-16BE', "toBytes(s, '?')"),
  "fromBytes(bin, 'ISO-8859-1')",
  "fromBytes(toBytes(s, 'UTF-16'), 'UTF-16')",
  'fromUUIDBytes(cityHash128(bin))',
  ...each('longToHexDecimal byteswapLong', '?(l)'),
  'byteswapInt(id * 37 - 200)',
  'hexDecimalToLong(substr(md5(bin), 0, 15))',
  'bigDecimalToBytes(exact)',
  'bytesToBigDecimal(bigDecimalToBytes(exact))',

  ...each(
    'urlProtocol urlDomain urlDomainWithoutWWW urlTopLevelDomain urlFirstSignificantSubdomain urlPort urlPath ' +
      'cutToFirstSignificantSubdomain cutToFirstSignificantSubdomainWithWWW urlPathWithQuery urlQueryString ' +
      'urlFragment urlQueryStringAndFragment urlNetloc extractURLParameters extractURLParameterNames urlHierarchy ' +
      'urlPathHierarchy cutWWW cutQueryString cutFragment cutQueryStringAndFragment urlDecode urlDecodeFormComponent',
    '?(url)',
  ),
  ...each('extractURLParameter cutURLParameter', "?(url, 'q')"),
  ...each('urlDomain urlPath urlQueryString', "?(replace(url, 'example', 'under_score'))"),
  'ipPrefix(ip, id)',
  ...each('ipSubnetMin ipSubnetMax', '?(ipPrefix(ip, id))'),
  ...each('192.0.2.64/26 2001:db8::/64', "isSubnetOf('?', ip)"),

  ...each(
    '\\h \\R \\p{IsAlphabetic}+ \\p{IsLatin} \\p{Lu} \\p{Graph}{2} a$ (?i)A. \\u00e9 \\0141',
    "regexpReplace(concat(s, chr(10)), '?', '_')",
  ),
  ...each('prefixes suffixes uniqueNgrams', '?(word, n)'),
  ...each('prefixesWithPrefix suffixesWithSuffix', "?(word, n, '^')"),
  'uniqueNgrams(word, 1, n)',
  'uniqueNgramsMV(words, 0, n)',
  ...each('hammingDistance levenshteinDistance', "?(word, 'mitten')"),
  ...each('flag t lon exact', "concat(s, ?, '-')"),
  ...each('arrayReverseInt arraySortInt arrayDistinctInt arraySumInt arraySumLong', '?(ints)'),
  ...each('arrayReverseString arraySortString arrayDistinctString', '?(words)'),
  ...each(
    'ContainsInt IndexOfInt IndexesOfInt IndexesOfLong RemoveInt PushBackInt PushFrontDouble ' +
      'ElementAtInt ElementAtFloat',
    'array?(ints, n)',
  ),
  'arrayElementAtString(words, n)',
  'arraySliceInt(ints, 1, n)',
  'arrayUnionString(words, words)',
  'arrayConcatLong(times, times)',
  'intersectIndices(arrayIndexesOfInt(ints, 2), arrayIndexesOfInt(ints, n))',
  'arraysOverlap(ints, ARRAY[2, 8])',
  "arrayToString(words, '+', '-')",
  ...each('Int Long Float Double', 'generate?Array(n, 9, n)'),
  'generateFloatArray(0, n, 0.7)',
  'arrayPushBackInt(generateArray(1, 7, 3), n)',
  ...each(
    'cosineDistance innerProduct dotProduct l1Distance l2Distance euclideanDistance',
    '?(v, ARRAY[0.3, -7.1, 2.2])',
  ),
  ...each('vectorNorm vectorDims', '?(v)'),

  ...each('year yow quarter month week doy day dow hour minute second millisecond', "?MV(times, 'Europe/Paris')"),
  ...each('toEpochDays fromEpochSeconds toIso8601 hour', '?MV(times)'),
  ...each('round toEpochHoursRounded toEpochMinutesBucket fromEpochSecondsBucket', '?MV(times, n)'),
  'fromIso8601MV(toIso8601MV(times))',
  "fromDateTimeMV(toDateTimeMV(times, 'yyyyMMdd'), 'yyyyMMdd', 'Asia/Tokyo')",
  "dateTruncMV('month', times, 'MILLISECONDS', 'America/New_York', 'SECONDS')",
  "timestampAddMV('MONTH', n, times)",
  "dateDiffMV('WEEK', times, ms)",
  "dateDiffMVReverse('YEAR', ms, times)",
  "timezoneHourMV('Europe/Paris', times)",
  ...each('WEEKS MONTHS YEARS', "timeConvert(ms, 'MILLISECONDS', '?')"),
  ...each(
    '1:WEEKS:EPOCH 3:MONTHS:EPOCH TIMESTAMP EPOCH|HOURS|2 SIMPLE_DATE_FORMAT|yyyyMMddHH|PST ' +
      'SIMPLE_DATE_FORMAT|HHmm|IST',
    "dateTimeConvert(ms, 'EPOCH', '?', '1:HOURS')",
  ),
  "dateTimeConvert(ms, 'EPOCH', 'EPOCH', '5:DAYS', 'America/New_York')",
  "dateTimeConvert(toIso8601(ms), 'SIMPLE_DATE_FORMAT', 'EPOCH', '1:SECONDS')",
  ...each(
    'EPOCH|MINUTES SIMPLE_DATE_FORMAT|HH:mm',
    "dateTimeConvertWindowHop(ms, 'EPOCH', '?', '15:MINUTES', '1:HOURS')",
  ),
  ...each(
    'UTC America/Los_Angeles Europe/Paris Asia/Kolkata Asia/Tokyo +05:30',
    "toDateTime(ms + 8e10, 'G C z, zzzz', '?')",
  ),
  "toDateTime(ms, 'xxxx-ww-e D kk K hh a SSSSS EEEE MMMM yy ZZZ', 'Australia/Sydney')",
  "fromDateTime(concat(toDateTime(ms, 'yyyy-MM-dd'), ' PST'), 'yyyy-MM-dd z')",

  ...each('ST_AsText ST_AsBinary ST_AsGeoJSON ST_GeometryType ST_Area toSphericalGeography', '?(ST_GeomFromText(wkt))'),
  ...each('ST_AsText ST_AsBinary ST_AsGeoJSON ST_Area toGeometry', `?(${COLLECTION})`),
  ...each('ST_AsText ST_AsGeoJSON', '?(ST_Point(lon, lat, 1))'),
  'ST_GeogFromWKB(ST_AsBinary(ST_GeomFromText(wkt)))',
  'ST_GeomFromGeoJSON(ST_AsGeoJSON(ST_Polygon(area)))',
  'ST_Area(ST_GeogFromText(area))',
  ...each('ST_Contains ST_Equals ST_Distance', `?(${SQUARE}, ST_GeomFromText(wkt))`),
  `ST_Within(ST_GeomFromText(wkt), ${SQUARE})`,
  'ST_Distance(ST_GeomFromText(wkt), ST_Point(20, -3))',
  'ST_Distance(ST_Point(lon, lat, true), ST_Point(13.4, 52.5, true))',
  'geoToH3(lon, lat, n)',
  'geoToH3(ST_Point(lon, lat, 1), 15)',
  'gridDisk(geoToH3(lon, lat, 5), 1)',
  'gridDistance(geoToH3(lon, lat, 9), geoToH3(lon, lat + 0.01, 9))',
  ...each('decodeGeoHash decodeGeoHashLat decodeGeoHashLon lower', '?(encodeGeoHash(lat, lon, n))'),
];
