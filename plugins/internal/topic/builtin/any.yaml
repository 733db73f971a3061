format: 1
name: any
description: Every article, whatever it is about.
everything: true
