package snowflake

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is Snowflake's built-ins, from its SQL reference and that of its Snowpark API. Nothing here
// has been run on Snowflake. An entry is strict only if a page says or shows so, and most on dates do not.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Docs, Entries: functions.Standard},
		{Evidence: functions.Docs, Entries: entries},
	},
	Units: "year: y yy yyy yyyy yr years yrs, quarter: q qtr qtrs quarters, month: mm mon mons months, " +
		"week: w wk weekofyear woy wy, day: d dd days dayofmonth, hour: h hh hr hours hrs, " +
		"minute: m mi min minutes mins, second: s sec seconds secs, millisecond: ms msec milliseconds, " +
		"microsecond: us usec microseconds",
}

const entries = `
-- Conditions. The first argument of greatest and least decides their type, unless it is a number.
ifnull nvl (_, _) computed @coalesce
iff (_, _, _) computed @if
nvl2 (_, _, _) computed @nvl2
decode (_, _, _, _...) computed @decode
zeroifnull (any) computed @zeroifnull
nullifzero (any) computed @nullifzero
equal_null (_, _) computed @same
collate (_, phrase) computed @collate
greatest (_, _...) computed total Greatest @mergeasfirst
least (_, _...) computed total Least @mergeasfirst
greatest_ignore_nulls (_, _...) computed skips pure Greatest @mergeasfirst
least_ignore_nulls (_, _...) computed skips pure Least @mergeasfirst
ilike rlike regexp regexp_like (text, text, text?) bool total

-- Conversions. The null of a VARIANT becomes SQL's.
to_varchar to_char (_) varchar @cast
to_varchar to_char (moment, field) text total
to_varchar to_char (num, field) text total
to_date date (moment) date total @cast
to_date date (text, field?) date total
to_number to_decimal to_numeric (_) number @cast
to_number to_decimal to_numeric (text, positive, natural?) decimal total
to_number to_decimal to_numeric (text, field, positive?, natural?) decimal total
to_double (_) double @cast
to_boolean (_) boolean @cast
to_timestamp to_timestamp_ntz (moment) timestamp_ntz total @cast
to_timestamp to_timestamp_ntz (text, field?) timestamp_ntz total
to_timestamp to_timestamp_ntz (exact, natural?) timestamp_ntz total
to_timestamp_ltz (any, field?) timestamp_ltz total
to_timestamp_ltz (exact, natural) timestamp_ltz total
to_timestamp_tz (any, field?) timestamp_tz total
to_timestamp_tz (exact, natural) timestamp_tz total
to_time time (any, field?) time total
try_to_date (_, field?) date strict pure
try_to_time (_, field?) time strict pure
try_to_timestamp try_to_timestamp_ntz (_, field?) timestamp_ntz strict pure
try_to_timestamp_ltz (_, field?) timestamp_ltz strict pure
try_to_timestamp_tz (_, field?) timestamp_tz strict pure
try_to_number try_to_decimal try_to_numeric (_, positive?, natural?) decimal strict pure
try_to_number try_to_decimal try_to_numeric (_, field, positive?, natural?) decimal strict pure
try_to_double (_, field?) double strict pure
try_to_boolean (_) bool strict pure

-- Numbers. The rounding errors of what IEEE 754 does not fix may differ from one run to the next.
+ (num) computed total @identity
+ (num, num) computed total injective unrounded Add @sum
+ (date, whole) date nonnull pure Add @shift
+ (moment, interval) ~1 nonnull pure Add @shift
- (num) computed total injective Negate @negate
- (num, num) computed total injective unrounded Subtract @sum
- (date, date) int total Subtract
- (date, whole) date nonnull pure Subtract @shift
- (moment, interval) ~1 nonnull pure Subtract @shift
* (num, num) computed total injective Multiply @product
/ (exact, exact) decimal total Divide
/ (num, num) computed total Divide @quotient
div0 (exact, exact) decimal nonnull pure Divide
div0 (num, num) number nonnull pure
div0null (num, num) number nonnull pure @zerodivisor
% mod (exact, exact) computed total Modulo @sum
% mod (num, num) number total
abs (exact) $1 total safe Absolute 0..
abs (float) $1 total safe Absolute
sign (exact) int nonnull pure safe -1..1
sign (float) number pure
floor ceil round trunc truncate (exact, natural?) computed total Round @round
floor ceil round trunc truncate (float, places?) double total Round
floor ceil round trunc truncate (num, int) number total
round (exact, natural, 'half_away_from_zero|half_to_even') computed total Round @round
trunc truncate (moment, unit) ~1 nonnull pure Truncate @truncate
square (num) double total
sqrt (num) double strict pure
ln (num) double strict
cbrt (num) double strict nonnull
log (num, num) double strict nonnull
pow power (positive, natural) double nonnull pure
pow power (num, natural) double nonnull
pow power (positive, num) double nonnull
pow power asin acos (...) double
atan2 (num, num) double nonnull
exp sin cos tan atan degrees radians (num) double nonnull
pi () double nevernull pure safe finite
random () int nevernull
random (int) int nonnull
seq1 seq2 seq4 seq8 (natural?) int nevernull

-- Text. concat_ws, too, is NULL if any argument is.
|| concat (str, str...) text total injective Concatenate
concat_ws (str, str...) text total
replace (text, text, text?) text total
length len octet_length (text) int total safe 0.. @length
bit_length (text) int total safe 0..
substring substr (text, exact, exact?) text total
left right (text, exact) text total
insert (text, exact, exact, text) text strict pure
repeat (text, natural) text nonnull pure
lpad rpad (text, natural, text?) text nonnull pure
initcap (text, field?) text total safe
translate (text, text, text) text nonnull pure
split_part (text, text, exact) text total
charindex position (text, text, positive?) int total 0..
charindex position (text, text, exact) int strict pure 0..
contains startswith endswith (text, text) bool total safe
regexp_replace (text, text, text?, positive?, natural?, field?) text total
regexp_count (text, text, positive?, field?) int total 0..
regexp_instr (text, text) int nonnull pure 0..
split (text, text) array total
chr char (exact) text total
ascii unicode (text) int total safe 0..
hex_encode base64_encode (text) text nonnull pure
md5 md5_hex sha1 sha1_hex (text) text nonnull pure safe digest
sha2 sha2_hex (text, '224|256|384|512'?) text nonnull pure safe digest
md5_binary sha1_binary sha2_binary (text) binary nonnull pure safe digest
hash (_, _...) int nevernull pure safe
uuid_string () text nevernull safe
uuid_string (text, text) text pure

-- Time. No page says that the clock stands still during a statement.
current_date () date niladic nevernull safe finite
current_timestamp localtimestamp (natural?) timestamp_ltz niladic nevernull safe finite
getdate systimestamp () timestamp_ltz nevernull safe finite
sysdate () timestamp_ntz nevernull safe finite
date_trunc (UNIT, moment) ~2 nonnull pure Truncate @truncate
date_trunc (FIELD, any) scalar nonnull pure
time_slice (moment, positive, unit, 'start|end'?) ~1 nonnull pure
dateadd timeadd timestampadd (UNIT, whole, moment) ~3 nonnull pure Add @shift
dateadd timeadd timestampadd (FIELD, any, any) scalar nonnull pure
datediff timediff timestampdiff (UNIT, moment, moment) int total Elapsed @elapsed
datediff timediff timestampdiff (FIELD, any, any) int total
add_months (moment, exact) ~1 nonnull pure
months_between (moment, moment) number nonnull pure
extract date_part ('dayofweek|dow|weekday|dw', moment) int nonnull pure 0..7
extract date_part ('dayofweekiso|dayofweek_iso|dow_iso|weekday_iso|dw_iso', moment) int nonnull pure 1..7
extract date_part ('dayofyear|yearday|doy|dy', moment) int nonnull pure 1..366
extract date_part (UNIT, moment) int nonnull pure @field
extract date_part (FIELD, any) int nonnull pure
year yearofweek yearofweekiso (moment) int nonnull pure
quarter (moment) int nonnull pure @field
month (moment) int nonnull pure @field
week weekofyear (moment) int nonnull pure 1..54
weekiso (moment) int nonnull pure 1..53
day dayofmonth (moment) int nonnull pure @field
hour (moment) int nonnull pure @field
minute second (moment) int nonnull pure 0..59
dayofweek (moment) int nonnull pure 0..7
dayofweekiso (moment) int nonnull pure 1..7
dayofyear (moment) int nonnull pure 1..366
dayname monthname (moment) text nonnull pure
last_day (moment, FIELD?) date nonnull pure
next_day previous_day (moment, text) date nonnull pure
date_from_parts datefromparts (exact, exact, exact) date nonnull pure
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
listagg (_, phrase?) text aggregate nevernull
array_agg arrayagg array_unique_agg (_) array aggregate nevernull
approx_count_distinct hll (any, any...) number aggregate nonnull
percent_rank () number window nevernull pure safe 0..1

ai_agg ai_summarize_agg approx_percentile approx_percentile_accumulate approx_percentile_combine approx_top_k
approx_top_k_accumulate approx_top_k_combine approximate_jaccard_index approximate_similarity array_union_agg
bitand_agg bitmap_construct_agg bitmap_or_agg bitor_agg bitxor_agg boolxor_agg corr covar_pop covar_samp
datasketches_hll datasketches_hll_accumulate datasketches_hll_combine hash_agg hll_accumulate hll_combine kurtosis
minhash minhash_combine object_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
regr_syy skew st_intersection_agg st_union_agg variance_pop variance_samp (...) ? aggregate
conditional_change_event conditional_true_event interpolate_bfill interpolate_ffill interpolate_linear
ratio_to_report (...) ? window

flatten generator split_to_table strtok_split_to_table (...) ? sets

-- Functions of which little more is claimed than that they are scalar.
array array_construct array_construct_compact (...) array nevernull pure
object_construct object_construct_keep_null (...) object nevernull pure
: [] get get_ignore_case get_path parse_json try_parse_json to_variant strip_null_value (...) variant pure

array_append array_cat array_compact array_flatten array_generate_range array_insert array_prepend array_remove
array_remove_at array_reverse array_slice arrays_zip as_array map_keys object_keys regexp_extract_all regexp_substr_all
strtok_to_array to_array (...) array pure

array_to_string as_char as_varchar base64_decode_string check_json hex_decode_string json_extract_path_text lpad
regexp_replace regexp_substr repeat rpad soundex space strtok to_json to_xml try_base64_decode_string
try_hex_decode_string typeof (...) text pure

array_contains arrays_overlap booland boolnot boolor boolxor is_array is_boolean is_char is_date is_decimal is_double
is_integer is_null_value is_object map_contains_key (...) bool pure

array_position array_size editdistance map_size md5_number_lower64 md5_number_upper64 regexp_count regexp_instr
rtrimmed_length width_bucket (...) int pure

array_max array_min arrays_to_object as_boolean as_date as_decimal as_double as_integer as_object as_timestamp_ltz
as_timestamp_ntz as_timestamp_tz base64_decode_binary bitand bitnot bitor bitshiftleft bitshiftright bitxor factorial
getbit h3_cell_to_parent hex_decode_binary jarowinkler_similarity map_cat map_delete map_insert map_pick object_delete
object_insert object_pick parse_url parse_xml time_from_parts timestamp_from_parts timestamp_ltz_from_parts
timestamp_ntz_from_parts timestamp_tz_from_parts to_binary to_object try_to_binary xmlget (...) ? pure

-- Not repeatable: the order of these arrays is not defined, and geometry has rounding errors.
array_distinct array_except array_intersection array_sort (...) array
st_aswkt st_geohash (...) text
st_contains st_coveredby st_covers st_disjoint st_dwithin st_intersects st_isvalid st_within (...) bool

current_time localtime current_user (...) ? niladic
current_account current_account_name current_organization_name current_region (...) text

acosh ai_classify ai_complete ai_count_tokens ai_embed ai_extract ai_filter ai_parse_document ai_redact ai_sentiment
ai_similarity ai_transcribe ai_translate approx_percentile_estimate as_binary as_number as_real as_time asinh atanh
build_scoped_file_url build_stage_file_url check_xml collation compress cosh cot current_available_roles current_client
current_database current_ip_address current_role current_role_type current_schema current_schemas
current_secondary_roles current_session current_statement current_transaction current_version current_warehouse
decompress_binary decompress_string decrypt decrypt_raw encrypt encrypt_raw filter get_absolute_path get_presigned_url
get_relative_path get_stage_location getvariable h3_cell_to_boundary h3_cell_to_children h3_cell_to_children_string
h3_cell_to_point h3_coverage h3_coverage_strings h3_get_resolution h3_grid_disk h3_grid_distance h3_grid_path
h3_int_to_string h3_is_pentagon h3_is_valid_cell h3_latlng_to_cell h3_latlng_to_cell_string h3_point_to_cell
h3_point_to_cell_string h3_polygon_to_cells h3_polygon_to_cells_strings h3_string_to_int haversine invoker_role
is_binary is_date_value is_real is_role_in_session is_time is_timestamp_ltz is_timestamp_ntz is_timestamp_tz is_varchar
last_query_id normal parse_ip randstr reduce regr_valx regr_valy search sinh snowflake.cortex.classify_text
snowflake.cortex.complete snowflake.cortex.count_tokens snowflake.cortex.embed_text_1024 snowflake.cortex.embed_text_768
snowflake.cortex.entity_sentiment snowflake.cortex.extract_answer snowflake.cortex.parse_document
snowflake.cortex.sentiment snowflake.cortex.split_text_markdown_header snowflake.cortex.split_text_recursive_character
snowflake.cortex.summarize snowflake.cortex.translate snowflake.cortex.try_complete soundex_p123 st_area st_asbinary
st_asewkb st_asewkt st_asgeojson st_astext st_aswkb st_azimuth st_buffer st_centroid st_difference st_dimension
st_distance st_endpoint st_envelope st_geogfromgeohash st_geogpointfromgeohash st_geographyfromwkb st_geographyfromwkt
st_geometryfromwkb st_geometryfromwkt st_geomfromgeohash st_geompoint st_geompointfromgeohash st_hausdorffdistance
st_interpolate st_intersection st_length st_makegeompoint st_makeline st_makepoint st_makepolygon st_makepolygonoriented
st_npoints st_numpoints st_perimeter st_point st_pointn st_polygon st_setsrid st_simplify st_srid st_startpoint
st_symdifference st_transform st_union st_x st_xmax st_xmin st_y st_ymax st_ymin system$typeof tanh to_decfloat to_file
to_geography to_geometry transform try_base64_decode_binary try_decrypt try_decrypt_raw try_hex_decode_binary
try_to_decfloat try_to_file try_to_geography try_to_geometry uniform vector_cosine_similarity vector_inner_product
vector_l2_distance zipf (...) ?
`
