package mysql

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is the built-ins of MySQL and MariaDB. Where others raise, these mostly give NULL.
var Functions = &functions.Table{
	Types: Types,
	Sections: []functions.Section{
		{Evidence: functions.Run, Entries: functions.Standard},
		{Evidence: functions.Run, Entries: entries},
	},
}

const entries = `
-- Conditions
ifnull (_, _) computed @coalesce
if (_, _, _) computed @if
nullif (moment, _) ? pure
nullif (_, _) computed pure @nullif
isnull (_) computed @isnull
-- MariaDB reads text beside a date as one, and gives NULL if it is none.
greatest (num, num...) computed total Greatest @merge
greatest (text, text...) computed total Greatest @merge
greatest (moment, moment...) computed total Greatest @merge
greatest (_, _...) computed strict pure Greatest @merge
least (num, num...) computed total Least @merge
least (text, text...) computed total Least @merge
least (moment, moment...) computed total Least @merge
least (_, _...) computed strict pure Least @merge
regexp rlike regexp_like (text, text, text?) bool total
xor (_, _) bool strict pure

-- Numbers. A division by zero is NULL, and so is a date that is moved out of range. MariaDB wraps 0 - x
-- for the least bigint.
+ (_) computed @identity
+ (num, num) computed total injective Add @sum
+ date_add adddate (moment, interval) ~1 strict pure Add @shift
+ (interval, moment) ~2 strict pure Add @shift
+ date_add adddate (...) scalar strict pure
- (num) computed total @negate
- (num, num) computed total injective Subtract @wrappingdifference
- date_sub subdate (moment, interval) ~1 strict pure Subtract @shift
- date_sub subdate (...) scalar strict pure
* (num, num) computed total Multiply @product
/ (num, num) number strict pure unlesszero
div (exact, exact) int strict pure unlesszero
div (num, num) int strict pure
% mod (num, num) computed strict pure unlesszero Modulo @sum
abs (exact) $1 total Absolute 0..
abs (float) double total safe Absolute 0..
sign (num) int total safe -1..1
floor ceil ceiling (int) $1 total safe Round
floor ceil ceiling (decimal) computed total Round @round
floor ceil ceiling (float) double total safe Round
round truncate (int, natural?) $1 total safe Round
round truncate (decimal, natural?) computed total Round @round
round truncate (float, places?) double total Round @places
round truncate (num, int?) number total
round truncate (moment, int?) scalar strict pure
pow power atan2 (num, num) double total
exp sin cos tan degrees radians (num) double total
sqrt ln log2 log10 log asin acos atan (num, num?) double strict pure
pi () double nevernull pure safe finite
rand (int?) double nevernull 0..1

-- Text. A result beyond max_allowed_packet is NULL. MariaDB may overlook a NULL given to replace or sha2.
concat (str, str...) text total safe Concatenate @short
concat_ws (phrase, str...) text nevernull pure safe @short
concat_ws (str, str...) text nonnull pure safe @short
replace (text, text, text) text pure
ucase (text) text total safe @upper
lcase (text) text total safe @lower
length char_length character_length octet_length (text) int total safe 0.. @length
bit_length (text) int total safe 0..
substring substr mid (text, int, int?) text total safe
left right (text, int) text total safe
substring_index (text, text, int) text total safe
instr position locate (text, text, int?) int total 0..
ascii (text) int total safe 0..255
md5 sha sha1 (str) text total safe digest
sha2 (str, '0|224|256|384|512') text total safe digest
sha2 (str, int) scalar pure
crc32 (str) int total safe 0..
uuid () text nevernull safe

-- Time. Most functions of the zero date are NULL.
current_date utc_date () date niladic nevernull clock safe finite
curdate () date nevernull clock safe finite
current_timestamp localtime localtimestamp utc_timestamp (natural?) datetime niladic nevernull clock finite
now (natural?) datetime nevernull clock finite
sysdate (natural?) datetime nevernull finite
date (_) date @cast
extract (unit, moment) int strict pure iffinite
extract (field, _) int strict pure
year (moment) int strict pure iffinite 0..9999
quarter (moment) int strict pure iffinite 0..4
month (moment) int strict pure iffinite 0..12
day dayofmonth (moment) int strict pure iffinite 0..31
hour (moment) int strict pure iffinite 0..
minute second (moment) int strict pure iffinite 0..59
dayofweek (moment) int strict pure iffinite 1..7
weekday (moment) int strict pure iffinite 0..6
dayofyear (moment) int strict pure iffinite 1..366
weekofyear (moment) int strict pure iffinite 1..53
dayname monthname (moment) text strict pure iffinite
last_day (moment) date strict pure iffinite
datediff (moment, moment) int strict pure iffinite Elapsed @since
timestampdiff (UNIT, moment, moment) int strict pure iffinite Elapsed @elapsed
timestampdiff (FIELD, moment, moment) int strict pure iffinite
timestampadd (FIELD, _, _) scalar strict pure
date_format (moment, field) text strict pure iffinite
get_format (FIELD, _) text pure
unix_timestamp () int nevernull clock
unix_timestamp (_) number strict pure

-- Aggregates. any_value is left out: it is one only if the query has another.
sum (exact) computed aggregate nonnull pure Sum @total
sum (float) double aggregate nonnull Sum
sum (bool) whole aggregate nonnull pure 0..
avg (num) number aggregate nonnull
group_concat bit_and bit_or bit_xor json_arrayagg json_objectagg std (...) ? aggregate

-- Functions of which little more is claimed than that they are scalar.
bin conv elt export_set format hex insert json_pretty json_quote json_type json_unquote lpad make_set oct quote
regexp_replace regexp_substr repeat rpad soundex space time_format to_base64 ->> (...) scalar pure

-> & | ^ ~ << >> addtime bin_to_uuid bit_count char convert_tz cot field find_in_set from_base64 from_days
from_unixtime inet_aton inet_ntoa is_uuid json_array json_array_append json_contains json_contains_path json_depth
json_extract json_insert json_keys json_length json_merge_patch json_merge_preserve json_object json_overlaps
json_remove json_replace json_search json_set json_valid json_value makedate maketime microsecond ord period_add
period_diff regexp_instr sec_to_time str_to_date strcmp subtime time time_to_sec timediff timestamp to_days to_seconds
unhex uuid_to_bin week yearweek (...) ? pure

current_time utc_time current_user (...) ? niladic
connection_id curtime database last_insert_id random_bytes schema session_user user uuid_short version (...) ?
`
