{# Stands where a warehouse with roles would grant access. It writes no rows, so it costs no proof. #}
{% macro label_owner(relation, team) -%}
    comment on table {{ relation }} is 'Owned by {{ team }}'
{%- endmacro %}
