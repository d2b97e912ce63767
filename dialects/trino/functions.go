package trino

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is the built-ins of Trino and Athena.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Run, Entries: functions.Standard},
		{Evidence: functions.Run, Entries: entries},
	},
}

const entries = `
-- Conditions
if (_, _, _?) computed @if
try (_) $1 strict pure safe injective
greatest (_, _...) computed total Greatest @merge
least (_, _...) computed total Least @merge

-- Numbers
+ (num) computed total @identity
+ (num, num) computed total injective Add @sum
+ (date, days) date total Add @shift
+ (timestamp, interval) ~1 total Add @shift
+ (interval, interval) interval total
+ (moment, interval) scalar total
+ (interval, moment) scalar total
- (num) computed total injective Negate @negate
- (interval) $1 total
- (num, num) computed total injective Subtract @sum
- (date, days) date total Subtract @shift
- (timestamp, interval) ~1 total Subtract @shift
- (moment, interval) scalar total
- (moment, moment) interval total
- (interval, interval) interval total
* (num, num) computed total injective Multiply @product
* (interval, num) interval total
* (num, interval) interval total
/ (int, int) computed total Divide @sum
/ (exact, exact) decimal total Divide
/ (num, num) computed total Divide @quotient
/ (interval, num) interval total
% mod (num, num) computed total Modulo @sum
abs (exact) $1 total Absolute 0..
abs (float) $1 total safe Absolute
sign (int) $1 total safe -1..1
sign (decimal) whole total safe -1..1
sign (float) $1 total safe
floor ceil ceiling (int) $1 total safe Round
floor ceil ceiling truncate (decimal) computed total Round @round
floor ceil ceiling truncate (float) $1 total safe Round
round (int, natural?) $1 total Round
round (decimal, natural?) computed total Round @round
round (float) $1 total Round
round (float, places) $1 total Round @places
round truncate (num, int?) number total
pow power atan2 log (num, num) double total safe
sqrt cbrt exp ln log2 log10 sin cos tan asin acos atan degrees radians (num) double total safe
pi e () double nevernull pure safe finite
is_nan is_finite is_infinite (num) bool total safe
rand random () double nevernull safe 0..1
rand random (int, int?) int

-- Text. A part that is not there is NULL.
|| concat (text, text...) text total injective Concatenate
|| concat (array, _...) array strict pure
|| concat (_, array) array strict pure
concat_ws (phrase, text...) text nevernull pure
concat_ws (...) text pure
reverse (text) text total safe
reverse (array) array total
replace (text, text, text?) text total
length (text) int total safe 0.. @length
length (binary) int total safe 0..
substring substr (text, int, int?) text total
lpad rpad (text, int, text) text total
translate (text, text, text) text total
split_part (text, text, int) text strict pure
strpos position (text, text, int?) int total 0..
starts_with regexp_like (text, text) bool total
regexp_replace (text, text, text?) text total
regexp_extract (text, text, int?) text strict pure
split (text, text, int?) texts total
cardinality (array) int total safe 0..
chr (int) text total
to_utf8 (text) varbinary total safe injective digest
md5 sha1 sha256 sha512 (binary) varbinary total safe digest
to_hex (binary) text total safe injective digest
to_base64 (binary) text total safe injective
uuid () uuid nevernull safe

-- Time
current_date () date niladic nevernull clock safe finite
current_timestamp (natural?) timestamp_with_time_zone niladic nevernull clock finite
now () timestamp_with_time_zone nevernull clock safe finite
localtimestamp (natural?) timestamp niladic nevernull clock finite
date (_) date @cast
date_trunc (unit, moment) ~2 total Truncate @truncate
date_add ('day|week|month|quarter|year', int, date) date total @shift
date_add (unit, int, date) date total
date_add (unit, int, timestamp) ~3 total @shift
date_diff (unit, moment, moment) int total Elapsed @elapsed
date_diff (text, moment, moment) int total
extract ('dow|day_of_week', moment) int total 1..7
extract ('doy|day_of_year', moment) int total 1..366
extract (unit, moment) int total @field
extract (field, _) int total
year year_of_week yow (moment) int total
quarter (moment) int total @field
month (moment) int total @field
week week_of_year (moment) int total 1..53
day day_of_month (moment) int total @field
hour (moment) int total @field
minute second (moment) int total 0..59
day_of_week dow (moment) int total 1..7
day_of_year doy (moment) int total 1..366
year month day day_of_month hour minute second (interval) int total
last_day_of_month (moment) date total
date_format format_datetime (moment, text) text total
to_iso8601 (moment) text total
date_parse (text, text) timestamp total
from_iso8601_date (text) date total
from_iso8601_timestamp (text) timestamp_with_time_zone total
from_unixtime (num, text?) timestamp_with_time_zone total
to_unixtime (moment) double total
at_timezone with_timezone at_time_zone (timestamp, text) timestamp_with_time_zone total
sequence (int, int, int?) bigint series pure
sequence (date, date, days?) date series pure
sequence (moment, moment, interval) scalar series pure
sequence (...) ? pure

-- Aggregates. Arrays that hold a NULL cannot be ordered.
min (any) $1 aggregate nonnull pure Minimum @extreme
max (any) $1 aggregate nonnull pure Maximum @extreme
count_if (bool) int aggregate nevernull pure Count 0.. @countif
sum (int) bigint aggregate nonnull pure Sum
sum (decimal) computed aggregate nonnull pure Sum @total
sum avg (interval) interval aggregate nonnull
sum (float) ~1 aggregate nonnull Sum
avg (decimal) $1 aggregate nonnull pure Average
avg (int) double aggregate nonnull Average
avg (float) ~1 aggregate nonnull Average
bool_and every (bool) bool aggregate nonnull pure safe Minimum
bool_or (bool) bool aggregate nonnull pure safe Maximum
any_value arbitrary (_) $1 aggregate nonnull safe Pick
max_by min_by (_, _) $1 aggregate PickAny
max_by min_by (_, _, _) array aggregate
array_agg (_) array aggregate nonnull
approx_distinct (_) int aggregate nevernull 0..

approx_most_frequent approx_percentile approx_set bitwise_and_agg bitwise_or_agg checksum corr covar_pop covar_samp
geometric_mean histogram kurtosis listagg map_agg map_union merge multimap_agg numeric_histogram qdigest_agg reduce_agg
regr_intercept regr_slope skewness tdigest_agg (...) ? aggregate

-- Functions of which little more is claimed than that they are scalar.
array (...) array nevernull pure
row (...) struct nevernull pure

array_distinct array_except array_intersect array_remove array_sort array_union combinations filter flatten map
map_concat map_entries map_from_entries map_keys map_values ngrams regexp_extract_all regexp_split repeat slice
split_to_map split_to_multimap trim_array zip (...) array pure
map_filter map_zip_with transform transform_keys transform_values zip_with (...) array

array_join format format_number from_utf8 human_readable_seconds json_extract_scalar json_format normalize soundex
to_base to_base64url typeof url_decode url_encode url_extract_fragment url_extract_host url_extract_parameter
url_extract_path url_extract_protocol url_extract_query word_stem (...) text pure

all_match any_match arrays_overlap contains contains_sequence is_json_scalar json_array_contains luhn_check
none_match (...) bool pure

[] array_max array_min array_position bit_count bitwise_and bitwise_left_shift bitwise_not bitwise_or
bitwise_right_shift bitwise_xor codepoint cosh cosine_similarity crc32 element_at from_base from_base64 from_base64url
from_big_endian_64 from_hex from_unixtime_nanos hamming_distance hmac_md5 hmac_sha256 infinity json_array_get
json_array_length json_extract json_parse json_size levenshtein_distance millisecond murmur3 nan normal_cdf
parse_datetime parse_duration regexp_count regexp_position sinh tanh timezone_hour timezone_minute
to_big_endian_64 to_milliseconds url_extract_port width_bucket xxhash64 (...) ? pure

current_time localtime current_user current_path current_catalog current_schema (...) ? niladic
current_timezone json_array json_exists json_object json_query json_value reduce shuffle version (...) ?
`
