format: 1
title: Format 1, frozen
description: Made-up records that use every field of format 1. They are never edited.
base_url: https://example.org/registry/
repository: https://example.org/org/registry
callout: {title: A title, text: A text., url: "https://example.org/callout"}
approved: [v1-00000000000000000000]
