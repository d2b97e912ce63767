{# Stand-ins for two tests of dbt_utils, with the arguments that suggestions use. #}

{% test unique_combination_of_columns(model, combination_of_columns) %}
{% set key = combination_of_columns | join(", ") %}
select {{ key }} from {{ model }} group by {{ key }} having count(*) > 1
{% endtest %}

{% test accepted_range(model, column_name, min_value=none, max_value=none, inclusive=true) %}
{% set bounds = [("<", min_value), (">", max_value)] | rejectattr("1", "none") %}
select {{ column_name }} from {{ model }}
where {% for beyond, bound in bounds %}
  {{ "or" if not loop.first }} {{ column_name }} {{ beyond }}{{ "=" if not inclusive }} {{ bound }}
{% endfor %}
{% endtest %}
