<?xml version="1.0" encoding="UTF-8"?>
{% macro field(tag, html) %}
<{{ tag }} format="html"><text>{{ html|forceescape }}</text>
{%- for name, data in files(html).items() %}<file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>{% endfor -%}
</{{ tag }}>
{%- endmacro %}
<quiz>
{% for path, items in categories.items() %}
<question type="category"><category><text>{{ path }}</text></category></question>
{% for item in items %}
<question type="{{ item.type }}">
  <name><text>{{ item.name }}</text></name>
  {{ field("questiontext", item.text) }}
  {{ field("generalfeedback", item.feedback) }}
  <defaultgrade>{{ plain(item.points, 7) }}</defaultgrade>
  {% if item.type == "essay" %}
  <responseformat>editor</responseformat>
  {{ field("graderinfo", item.feedback) }}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
