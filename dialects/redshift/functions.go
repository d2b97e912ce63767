package redshift

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is Redshift's built-ins. Nothing here has been run on Redshift.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Docs, Entries: functions.Standard},
		{Evidence: functions.Docs, Entries: entries},
	},
	Units: "year: years y yr yrs, quarter: quarters qtr qtrs, month: months mon mons, week: weeks w, " +
		"day: days d, hour: hours h hr hrs, minute: minutes m min mins, second: seconds s sec secs",
	Schema: "pg_catalog.",
}

const entries = `
-- Conditions
nvl (_, _...) computed @coalesce
nvl2 (_, _, _) computed @nvl2
decode (_, _, _, _...) computed @decode
collate (_, field) computed @collate
greatest (_, _...) computed skips pure Greatest @merge
least (_, _...) computed skips pure Least @merge
ilike similar_to ~ ~* !~ !~* ~~ ~~* !~~ !~~* (text, text, text?) bool total

-- Numbers
+ (num) computed total @identity
+ (num, num) computed total injective unrounded Add @sum
+ (date, int) date total Add @shift
+ (timestamp, int) ~1 total
+ (date, interval) timestamp total Add @shift
+ (timestamp, interval) ~1 total Add @shift
+ (text, text) text total
- (num) computed total injective Negate @negate
- (num, num) computed total injective unrounded Subtract @sum
- (date, date) int total Subtract
- (date, int) date total Subtract @shift
- (timestamp, int) ~1 total
- (date, interval) timestamp total Subtract @shift
- (timestamp, interval) ~1 total Subtract @shift
- (moment, moment) scalar total
* (num, num) computed total Multiply @product
* (interval, num) interval total @stretch
* (num, interval) interval total @stretch
/ (int, int) computed total Divide @sum
/ (exact, exact) decimal total Divide
/ (num, num) computed total Divide @quotient
% mod (int, int) computed total Modulo @sum
% mod (exact, exact) decimal total
abs @ (exact) $1 total Absolute 0..
abs @ (float) $1 total safe Absolute
sign (num) number total
floor ceil ceiling (decimal) computed total Round @round
floor ceil ceiling (float) double total Round
floor ceil ceiling (int) number total
round trunc (decimal, natural?) computed total Round @round
round trunc (float, places?) double total Round @places
round trunc (num, int?) number total
trunc (timestamp) date total @cast
pow power ^ atan2 (num, num) double total
sqrt cbrt exp ln log dexp dlog1 dlog10 sin cos tan asin acos atan degrees radians (num) number total
pi () double nevernull pure safe finite
random () double nevernull safe 0..1

-- Text. concat is NULL if either argument is.
|| concat (str, str) text total injective Concatenate
len length char_length character_length textlen octet_length (text) int total safe 0.. @length
substring substr (text, int, int?) text total
left right repeat replicate (text, int) text total
lpad rpad (text, int, text?) text total
btrim (text) text total safe @trim
btrim (text, text) text total
initcap quote_ident quote_literal (text) text total
translate (text, text, text) text total
split_part (text, text, int) text total
position strpos charindex (text, text) int total safe 0..
regexp_replace (text, text, text?) text total
regexp_substr (text, text) text total
regexp_count regexp_instr (text, text) int total 0..
chr (int) text strict pure
md5 sha sha1 func_sha1 (text) text total safe digest
sha2 (text, '0|224|256|384|512') text total safe digest
to_char (num, field) text total
to_char (moment, field) text strict pure iffinite

-- Time
current_date () date niladic nevernull clock safe finite
getdate () timestamp nevernull clock safe finite
sysdate () timestamp niladic nevernull clock safe finite
current_timestamp () timestamptz niladic nevernull clock finite
now () timestamptz nevernull clock finite
date (_) date @cast
date_trunc (unit, date) timestamp total Truncate @truncate
date_trunc (unit, naive) timestamp total Truncate @truncate
date_trunc (text, moment) scalar total
dateadd date_add (UNIT, int, date) timestamp total Add @shift
dateadd date_add (UNIT, int, naive) timestamp total Add @shift
dateadd date_add (FIELD, any, any) scalar total
datediff date_diff (UNIT, moment, moment) int total Elapsed @elapsed
datediff date_diff (FIELD, any, any) int total
add_months (moment, int) timestamp total
months_between (moment, moment) double total
last_day (moment) date total
extract (FIELD, zoned) double strict pure iffinite
extract ('dow|dayofweek|dw|weekday', moment) int strict pure iffinite 0..6
extract (UNIT, moment) int strict pure iffinite @field
date_part datepart pgdate_part (UNIT, moment) double strict pure iffinite @field
extract date_part datepart pgdate_part (FIELD, any) number strict pure iffinite
date_part_year (date) int strict pure iffinite
to_date (text, text, bool?) date strict pure
to_timestamp (text, text, bool?) timestamptz strict pure
convert_timezone (text, moment) timestamp total
convert_timezone (text, text, moment) timestamp total
timezone (field, moment) scalar total
at_time_zone (moment, field) scalar total

-- Aggregates. The average of integers is an integer.
sum (int) int aggregate nonnull pure Sum
sum (decimal) computed aggregate nonnull pure Sum @total
sum (float) double aggregate nonnull Sum
avg (int) int aggregate nonnull pure Average
avg (decimal) decimal aggregate nonnull pure Average
avg (float) double aggregate nonnull Average
median (any) scalar aggregate nonnull
bool_and (bool) bool aggregate nonnull pure safe Minimum
bool_or (bool) bool aggregate nonnull pure safe Maximum
any_value (any) $1 aggregate safe Pick
percentile_cont percentile_disc (num) computed aggregate nonnull @within
listagg (any, phrase?) text aggregate nonnull
bit_and bit_or hll hll_combine hll_create_sketch (...) ? aggregate
ratio_to_report (...) ? window

generate_series (...) ? sets

-- Functions of which little more is claimed than that they are scalar.
[] array array_concat array_flatten json_parse object split_to_array subarray (...) super pure

json_extract_array_element_text json_extract_path_text json_serialize json_typeof soundex to_hex (...) text pure

can_json_parse is_array is_bigint is_boolean is_char is_decimal is_float is_integer is_object is_scalar is_smallint
is_valid_json is_valid_json_array is_varchar (...) bool pure

& | # << >> |/ ||/ ascii bpcharcmp checksum cot crc32 date_cmp decimal_precision decimal_scale difference
farmfingerprint64 fnv_hash from_hex from_varbyte get_array_length getbit hll_cardinality interval_cmp json_array_length
json_size next_day octetindex st_area st_astext st_contains st_distance st_distancesphere st_geomfromtext
st_intersects st_makepoint st_point st_within st_x st_y strtol timestamp_cmp to_number to_varbyte (...) ? pure

current_time current_user current_user_id current_aws_account session_user user (...) ? niladic
current_database current_schema current_setting timeofday version (...) ?
`
