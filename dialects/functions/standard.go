package functions

// Standard is what SQL's core functions do in most engines. A dialect lists it first, with its own
// evidence, and then again each name for which its engine differs.
const Standard = `
coalesce (_, _...) computed @coalesce
nullif (_, _) computed @nullif

upper (text) text total safe @upper
lower (text) text total safe @lower
trim (text) text total safe @trim
trim (text, text) text total
ltrim rtrim (text) text total safe
ltrim rtrim (text, text) text total
replace (text, text, text) text total
reverse (text) text total safe
like (text, text, text?) bool total

count (any?) int aggregate nevernull pure safe Count 0..
count (...) int aggregate nevernull pure 0..
min (any) $1 aggregate nonnull pure safe Minimum @extreme
max (any) $1 aggregate nonnull pure safe Maximum @extreme
stddev stddev_samp stddev_pop variance var_samp var_pop (_) scalar aggregate

row_number () int window nevernull safe RowNumber 1..
rank dense_rank () int window nevernull pure safe Rank 1..
ntile (positive) int window nevernull safe @ntile
ntile (_) int window 1..
percent_rank cume_dist () double window nevernull pure safe 0..1
lag lead (_, natural?, _?) $1 window Shift @lag
lag lead (_, _) $1 window PickAny
first_value last_value (_) $1 window safe Pick
nth_value (_, _) $1 window PickAny
`
