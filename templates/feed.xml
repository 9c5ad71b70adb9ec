<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ settings.title }}</title>
<subtitle>{{ settings.description }}</subtitle>
<id>{{ base or "urn:registry-site:" }}feed.xml</id>
<link rel="self" href="{{ base }}feed.xml"/>
<link href="{{ base or "./" }}"/>
<updated>{{ updated }}T00:00:00Z</updated>
<author><name>{{ settings.title }}</name></author>
{% for row in rows %}
<entry>
<title>{{ row.title }}</title>
<id>{{ base or "urn:registry-site:" }}{{ row.id|recipe_page }}</id>
<link href="{{ base }}{{ row.id|recipe_page }}"/>
<updated>{{ row.updated }}T00:00:00Z</updated>
{% if row.author %}
<author><name>{{ row.author }}</name></author>
{% endif %}
<summary>{% if row.headline %}{{ row.headline|speed }} tok/s ({{ row.headline.condition }}). {% endif %}{{ row.summary or "" }}</summary>
</entry>
{% endfor %}
</feed>
