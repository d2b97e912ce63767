package snowflake

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is Snowflake's built-ins. Nothing here has been run on Snowflake.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Docs, Entries: functions.Standard},
		{Evidence: functions.Docs, Entries: entries},
	},
	Units: "year: y yy yyy yyyy yr years yrs, quarter: q qtr qtrs quarters, month: mm mon mons months, " +
		"week: w wk weekofyear woy wy, day: d dd days dayofmonth, hour: h hh hr hours hrs, " +
		"minute: m mi min minutes mins, second: s sec seconds secs, millisecond: ms msec milliseconds",
}

const entries = `
-- Conditions
ifnull nvl (_, _) computed @coalesce
iff (_, _, _) computed @if
nvl2 (_, _, _) computed @nvl2
decode (_, _, _, _...) computed @decode
zeroifnull (any) computed @zeroifnull
nullifzero (any) computed @nullifzero
equal_null (_, _) computed @same
collate (_, phrase) computed @collate
greatest (_, _...) computed total Greatest @merge
least (_, _...) computed total Least @merge
greatest_ignore_nulls (_, _...) computed skips pure Greatest @merge
least_ignore_nulls (_, _...) computed skips pure Least @merge
ilike rlike regexp regexp_like (text, text, text?) bool total

-- Conversions. The null of a VARIANT becomes SQL's.
to_varchar to_char (_) varchar @cast
to_varchar to_char (moment, field) text total
to_varchar to_char (num, field) text total
to_date date (moment) date total @cast
to_date date (text, field?) date total
to_number to_decimal to_numeric (_) number @cast
to_number to_decimal to_numeric (text, _...) decimal total
to_double (_) double @cast
to_boolean (_) boolean @cast
to_timestamp to_timestamp_ntz (moment) timestamp_ntz total @cast
to_timestamp to_timestamp_ntz (text, field?) timestamp_ntz total
to_timestamp to_timestamp_ntz (exact, natural?) timestamp_ntz total
to_timestamp_ltz (any, any?) timestamp_ltz total
to_timestamp_tz (any, any?) timestamp_tz total
to_time time (any, any?) time total
try_to_date (...) date strict pure
try_to_timestamp try_to_timestamp_ntz (...) timestamp_ntz strict pure
try_to_number try_to_decimal try_to_numeric (...) decimal strict pure
try_to_double (...) double strict pure
try_to_boolean (_) bool strict pure

-- Numbers
+ (num) computed total @identity
+ (num, num) computed total injective unrounded Add @sum
+ (date, whole) date total Add @shift
+ (date, exact) date total
+ (moment, interval) ~1 total Add @shift
- (num) computed total injective Negate @negate
- (num, num) computed total injective unrounded Subtract @sum
- (date, date) int total Subtract
- (date, whole) date total Subtract @shift
- (date, exact) date total
- (moment, interval) ~1 total Subtract @shift
* (num, num) computed total injective Multiply @product
/ (exact, exact) decimal total Divide
/ (num, num) computed total Divide @quotient
div0 (exact, exact) decimal nonnull pure Divide
div0 div0null (num, num) number nonnull pure
% mod (num, num) computed total Modulo @sum
abs (exact) $1 total safe Absolute 0..
abs (float) $1 total safe Absolute
sign (exact) int total safe -1..1
sign (float) number total
floor ceil round trunc truncate (exact, natural?) computed total Round @round
floor ceil round trunc truncate (float, places?) double total Round
floor ceil round trunc truncate (num, int) number total
trunc (moment, unit) ~1 total Truncate @truncate
pow power atan2 log (num, num) double total
sqrt cbrt exp ln sin cos tan asin acos atan degrees radians (num) double total
square (num) number total
pi () double nevernull pure safe finite
random (int?) int nevernull
seq1 seq2 seq4 seq8 (natural?) int nevernull

-- Text. concat_ws, too, is NULL if any argument is.
|| concat (str, str...) text total injective Concatenate
concat_ws (str, str...) text total
replace (text, text, text?) text total
length len octet_length (text) int total safe 0.. @length
bit_length (text) int total safe 0..
substring substr (text, exact, exact?) text total
left right repeat (text, exact) text total
lpad rpad (text, exact, text?) text total
initcap (text, text?) text total safe
translate (text, text, text) text total
split_part (text, text, exact) text total
charindex position (text, text, exact?) int total 0..
contains startswith endswith (text, text) bool total safe
regexp_replace (text, text, text?) text total
regexp_replace (...) text pure
regexp_count (text, text) int total 0..
split (text, text) array total
chr char (exact) text total
ascii unicode (text) int total safe 0..
md5 md5_hex sha1 sha1_hex (text) text total safe digest
sha2 sha2_hex (text, '224|256|384|512'?) text total safe digest
md5_binary sha1_binary sha2_binary (text) binary total safe digest
hash (_, _...) int nevernull pure safe
uuid_string () text nevernull safe
uuid_string (text, text) text strict pure

-- Time
current_date () date niladic nevernull clock safe finite
current_timestamp localtimestamp (natural?) timestamp_ltz niladic nevernull clock safe finite
getdate systimestamp () timestamp_ltz nevernull clock safe finite
sysdate () timestamp_ntz nevernull clock safe finite
date_trunc (UNIT, moment) ~2 total Truncate @truncate
date_trunc (FIELD, any) scalar total
dateadd timeadd timestampadd (UNIT, whole, moment) ~3 total Add @shift
dateadd timeadd timestampadd (FIELD, any, any) scalar total
datediff timediff timestampdiff (UNIT, moment, moment) int total Elapsed @elapsed
datediff timediff timestampdiff (FIELD, any, any) int total
add_months (moment, exact) ~1 total
months_between (moment, moment) number total
extract date_part ('dayofweek|dow|weekday|dw', moment) int total 0..7
extract date_part (UNIT, moment) int total @field
extract date_part (FIELD, any) int total
year yearofweek yearofweekiso (moment) int total
quarter (moment) int total @field
month (moment) int total @field
week weekofyear weekiso (moment) int total 1..54
day dayofmonth (moment) int total @field
hour (moment) int total @field
minute second (moment) int total 0..59
dayofweek (moment) int total 0..7
dayofweekiso (moment) int total 1..7
dayofyear (moment) int total 1..366
dayname monthname (moment) text total
last_day (moment, FIELD?) date total
next_day previous_day (moment, text) date total
date_from_parts datefromparts (exact, exact, exact) date total
convert_timezone (text, moment) timestamp_tz total
convert_timezone (text, text, moment) timestamp_ntz total

-- Aggregates. They take the null of a VARIANT for SQL's. count_if is NULL if no row counts.
count_if (_) int aggregate pure 0..
sum (int) int aggregate nonnull pure Sum
sum (decimal) computed aggregate nonnull pure Sum @total
sum (float) double aggregate nonnull Sum
avg (exact) decimal aggregate nonnull pure Average
avg (float) double aggregate nonnull Average
median (num) number aggregate nonnull
booland_agg (bool) bool aggregate nonnull pure safe Minimum
boolor_agg (bool) bool aggregate nonnull pure safe Maximum
any_value (any) $1 aggregate safe Pick
max_by min_by (any, _) $1 aggregate PickAny
max_by min_by (_, _, _) array aggregate
mode (any) $1 aggregate PickAny
percentile_cont percentile_disc (num) computed aggregate nonnull @within
listagg (any, phrase?) text aggregate nonnull
array_agg arrayagg array_unique_agg (any) array aggregate nonnull
approx_count_distinct hll (any, any...) int aggregate nonnull 0..

ai_agg ai_summarize_agg approx_percentile approx_percentile_accumulate approx_percentile_combine approx_top_k
array_union_agg bitand_agg bitmap_construct_agg bitmap_or_agg bitor_agg bitxor_agg boolxor_agg corr covar_pop
covar_samp hash_agg hll_accumulate hll_combine kurtosis minhash object_agg regr_avgx regr_avgy regr_count
regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skew st_intersection_agg st_union_agg variance_pop
variance_samp (...) ? aggregate
conditional_change_event conditional_true_event ratio_to_report (...) ? window

flatten generator split_to_table strtok_split_to_table (...) ? sets

-- Functions of which little more is claimed than that they are scalar.
array array_construct array_construct_compact (...) array nevernull pure
object_construct object_construct_keep_null (...) object nevernull pure
: [] get get_ignore_case get_path parse_json try_parse_json to_variant strip_null_value (...) variant pure

array_append array_cat array_compact array_flatten array_generate_range array_insert
array_prepend array_remove array_remove_at array_reverse array_slice array_sort arrays_zip as_array
filter map_keys object_keys regexp_extract_all regexp_substr_all strtok_to_array to_array transform (...) array pure

array_to_string as_char as_varchar base64_decode_string base64_encode check_json hex_decode_string hex_encode insert
json_extract_path_text regexp_substr soundex space st_astext st_aswkt st_geohash strtok to_json to_xml
try_base64_decode_string try_hex_decode_string typeof (...) text pure

array_contains arrays_overlap booland boolnot boolor boolxor is_array is_boolean is_char is_date is_decimal is_double
is_integer is_null_value is_object is_varchar map_contains_key st_contains st_coveredby st_covers st_disjoint
st_dwithin st_intersects st_isvalid st_within (...) bool pure

array_position array_size editdistance jarowinkler_similarity map_size md5_number_lower64 md5_number_upper64
regexp_instr rtrimmed_length width_bucket (...) int pure

acosh approx_percentile_estimate array_max array_min arrays_to_object as_boolean as_date as_decimal as_double
as_integer as_number as_object as_timestamp_ltz as_timestamp_ntz as_timestamp_tz asinh atanh base64_decode_binary
bitand bitnot bitor bitshiftleft bitshiftright bitxor cosh cot factorial getbit h3_cell_to_parent h3_latlng_to_cell
h3_point_to_cell haversine hex_decode_binary hll_estimate map_cat map_delete map_insert map_pick object_delete
object_insert object_pick parse_ip parse_url parse_xml reduce sinh st_area st_asgeojson st_aswkb st_azimuth st_buffer
st_centroid st_difference st_dimension st_distance st_endpoint st_envelope st_geographyfromwkb st_geographyfromwkt
st_geometryfromwkb st_geometryfromwkt st_intersection st_length st_makegeompoint st_makeline st_makepoint
st_makepolygon st_npoints st_perimeter st_point st_setsrid st_simplify st_srid st_startpoint st_transform st_union st_x
st_xmax st_xmin st_y st_ymax st_ymin tanh time_from_parts time_slice timestamp_from_parts timestamp_ltz_from_parts
timestamp_ntz_from_parts timestamp_tz_from_parts to_binary to_geography to_geometry to_object try_to_binary
try_to_geography try_to_geometry try_to_time try_to_timestamp_ltz try_to_timestamp_tz vector_cosine_similarity
vector_inner_product vector_l2_distance xmlget (...) ? pure

-- The order of these arrays is not defined.
array_distinct array_except array_intersection (...) array

current_time localtime current_user (...) ? niladic
current_account current_account_name current_organization_name current_region (...) text clock
ai_classify ai_complete ai_embed ai_extract ai_filter ai_sentiment ai_similarity ai_translate current_database
current_role current_schema current_session current_version current_warehouse getvariable invoker_role
is_role_in_session last_query_id normal randstr snowflake.cortex.classify_text snowflake.cortex.complete
snowflake.cortex.count_tokens snowflake.cortex.embed_text_1024 snowflake.cortex.embed_text_768
snowflake.cortex.extract_answer snowflake.cortex.sentiment snowflake.cortex.summarize snowflake.cortex.translate
snowflake.cortex.try_complete uniform zipf (...) ?
`
