"""Papers, solutions and packs as PDF. The only importer of WeasyPrint."""
