package bigquery

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is BigQuery's built-ins. What is run is run on GoogleSQL's reference engine.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Run, Entries: functions.Standard},
		{Evidence: functions.Run, Entries: entries},
		{Evidence: functions.Docs, Entries: documented},
	},
	Safe: "safe.",
}

const entries = `
-- Conditions
ifnull (_, _) computed @coalesce
if (_, _, _) computed @if
nullifzero (_) computed @nullifzero
zeroifnull (_) computed @zeroifnull
greatest (_, _...) computed total Greatest @merge
least (_, _...) computed total Least @merge

-- Numbers
+ (num) computed total @identity
+ (num, num) computed total injective unrounded Add @sum
+ (date, int) date total Add @shift
+ (int, date) date total Add @shift
+ (date, interval) datetime total Add @shift
+ (timestamp, interval) ~1 total Add @shift
+ (interval, _) scalar total
- (num) computed total injective Negate @negate
- (num, num) computed total injective unrounded Subtract @sum
- (date, int) date total Subtract @shift
- (date, interval) datetime total Subtract @shift
- (timestamp, interval) ~1 total Subtract @shift
- (moment, moment) interval total
- (interval, _?) interval total
* (num, num) computed total injective Multiply @product
* (interval, int) interval total @stretch
* (int, interval) interval total @stretch
/ (int, int) double total Divide @doubles
/ (exact, exact) decimal total Divide
/ (num, num) computed total Divide @quotient
/ (interval, int) interval total
safe_divide (int, int) double strict pure safe unlesszero Divide @doubles
safe_divide (exact, exact) decimal strict pure safe Divide
safe_divide (num, num) computed strict pure safe Divide @quotient
safe_add safe_subtract safe_multiply safe_negate (num, num?) number strict pure safe
ieee_divide (num, num) double total safe
div (int, int) int total Divide
div (exact, exact) whole total
mod (exact, exact) computed total Modulo @sum
abs (exact) $1 total Absolute 0..
abs (float) $1 total safe Absolute
sign (int) $1 total safe -1..1
sign (decimal) whole total safe -1..1
sign (float) double total safe
floor ceil ceiling (decimal) computed total Round @round
floor ceil ceiling (num) double total safe Round @doubles
round trunc (decimal, natural?) computed total Round @round
round trunc (num) double total safe Round @doubles
round trunc (float, places) $1 total Round @places
round trunc (decimal, int, text?) decimal total
round trunc (num, int) double total
pow power (int, int) double total
pow power (num, num) number total
sqrt exp ln log10 (num) number total
log (num, num?) number total
sin cos tan asin acos atan (num) double total
atan2 (num, num) double total
is_nan is_inf (num) bool total safe
rand () double nevernull safe 0..1

-- Text. What a pattern does not find is NULL.
|| concat (text, str...) text total safe injective Concatenate
|| concat (str, text, str...) text total safe injective Concatenate
|| concat (array, _...) array strict pure
|| concat (binary, _...) bytes total
|| concat (str, str...) text total safe injective Concatenate
length char_length character_length byte_length octet_length (text) int total safe 0.. @length
length byte_length octet_length (binary) int total safe 0..
substring substr (text, int, int?) text total
left right repeat (text, int) text total
lpad rpad (text, int, text?) text total
initcap (text, text?) text total
translate regexp_replace (text, text, text) text total
strpos instr (text, text, int...) int total 0..
starts_with ends_with regexp_contains (text, text) bool total
regexp_extract regexp_substr (text, text, int...) text strict pure
split (text, text?) array total
array_length (array) int total safe 0..
array_to_string (array, text) text total
array_to_string (...) scalar pure
chr (int) text total
ascii unicode (text) int total
md5 sha1 sha256 sha512 (text) bytes total safe digest
md5 sha1 sha256 sha512 (binary) bytes total safe digest
farm_fingerprint (text) int total safe
to_hex (binary) text total safe injective digest
to_base64 (binary) text total safe injective
to_json_string (_) text nevernull pure
generate_uuid () text nevernull safe

-- Time. The functions of one type take the others too, and then keep the argument's type.
current_date (field?) date niladic nevernull clock finite
current_datetime (field?) datetime niladic nevernull clock finite
current_timestamp () timestamp niladic nevernull clock safe finite
date (moment) date total @cast
date (text) date total
date (zoned, text) date total
date (int, int, int) date total
datetime (moment) datetime total @cast
datetime (_, _...) datetime total
timestamp (moment) timestamp total @cast
timestamp (_, text?) timestamp total
date_trunc (moment, UNIT) ~1 total Truncate @truncate
datetime_trunc timestamp_trunc (timestamp, UNIT) ~1 total Truncate @truncate
date_trunc datetime_trunc timestamp_trunc (moment, FIELD, text?) scalar total
date_add (moment, interval) ~1 total Add @shift
date_sub (moment, interval) ~1 total Subtract @shift
datetime_add timestamp_add (timestamp, interval) ~1 total Add @shift
datetime_sub timestamp_sub (timestamp, interval) ~1 total Subtract @shift
datetime_add timestamp_add datetime_sub timestamp_sub (date, interval) scalar total
date_diff datetime_diff timestamp_diff (moment, moment, UNIT) int total Elapsed @since
date_diff datetime_diff timestamp_diff (moment, moment, FIELD) int total
extract ('dayofweek', moment) int total 1..7
extract ('dayofyear', moment) int total 1..366
extract ('isoweek', moment) int total 1..53
extract (unit, moment) int total @field
extract (unit, interval) int total
extract (field, _) scalar total
last_day (moment, FIELD?) date total
format_date format_datetime format_timestamp (text, moment, text?) text total
parse_date (text, text) date total
parse_datetime (text, text) datetime total
parse_timestamp (text, text, text?) timestamp total
timestamp_seconds timestamp_millis timestamp_micros (int) timestamp total injective
date_from_unix_date (int) date total injective
unix_seconds unix_millis unix_micros unix_date (moment) int total
generate_array (int, int, int?) int series pure
generate_array (...) ? pure
generate_date_array (date, date, interval?) date series pure
generate_timestamp_array (zoned, zoned, interval) timestamp series pure

-- Aggregates
countif (bool) int aggregate nevernull pure Count 0.. @countif
sum (int) int aggregate nonnull pure Sum
sum (decimal) computed aggregate nonnull pure Sum @total
sum (float) double aggregate nonnull Sum
sum avg (interval) interval aggregate nonnull
avg (decimal) decimal aggregate nonnull pure Average
avg (num) double aggregate nonnull Average
logical_and (bool) bool aggregate nonnull pure safe Minimum
logical_or (bool) bool aggregate nonnull pure safe Maximum
any_value (_) $1 aggregate safe Pick
string_agg (text, phrase?) text aggregate nonnull
array_agg (_) array aggregate nonnull

approx_quantiles approx_top_count approx_top_sum array_concat_agg bit_and bit_or bit_xor corr covar_pop covar_samp
hll_count.init hll_count.merge hll_count.merge_partial st_centroid_agg st_extent st_union_agg (...) ? aggregate
percentile_cont percentile_disc st_clusterdbscan (...) ? window

-- Functions of which little more is claimed than that they are scalar.
array (...) array nevernull pure
struct (...) struct nevernull pure
normalize normalize_and_casefold (_, FIELD?) text pure
time_trunc (_, FIELD) time pure
time_diff (_, _, FIELD) int pure

array_concat array_reverse array_slice json_extract_array json_extract_string_array json_keys json_query_array
json_value_array regexp_extract_all to_code_points (...) array pure

code_points_to_string format format_time json_extract_scalar json_type json_value lax_string net.host net.ip_to_string
safe_convert_bytes_to_string soundex split_substr string (...) text pure

bool lax_bool (...) bool pure

[] & | ^ ~ << >> acosh array_first array_last asinh atanh bit_count cbrt code_points_to_bytes cosh cosine_distance cot
date_bucket datetime_bucket edit_distance euclidean_distance float64 from_base32 from_base64 from_hex
hll_count.extract int64 json_array json_array_append json_array_insert json_extract json_object json_query json_remove
json_set json_strip_nulls justify_days justify_hours justify_interval lax_float64 lax_int64 make_interval
net.ip_from_string net.ip_net_mask net.ip_trunc net.ipv4_from_int64 net.ipv4_to_int64 net.safe_ip_from_string
parse_bignumeric parse_json parse_numeric parse_time range_bucket regexp_instr sinh st_area st_boundary st_buffer
st_centroid st_closestpoint st_convexhull st_difference st_distance st_geogfrom st_geogfromgeojson st_geogfromtext
st_geogfromwkb st_geogpoint st_intersection st_length st_makeline st_makepolygon st_perimeter st_simplify st_union st_x
st_y tanh time time_add time_sub timestamp_bucket to_json (...) ? pure

current_time (...) ? niladic
error iferror iserror nulliferror session_user (...) ?
`

// documented is what the reference engine lacks.
const documented = `
approx_count_distinct (_) int aggregate nonnull 0..
max_by min_by (_, _) $1 aggregate PickAny
collate (_, phrase) computed @collate
net.public_suffix net.reg_domain st_asgeojson st_astext st_geohash to_base32 (...) text pure

contains_substr st_contains st_coveredby st_covers st_disjoint st_dwithin st_equals st_intersects st_isempty st_touches
st_within (...) bool pure

at_time_zone (_, _) scalar strict pure
offset ordinal safe_offset safe_ordinal st_npoints (...) ? pure
`
