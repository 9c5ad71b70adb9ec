# yaml-language-server: $schema=schemas/registry.schema.json
format: 1
title: Local AI recipes
description: Recipes for running language models on your own machine, each with its measured speed, its source and its command.
