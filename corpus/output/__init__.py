"""What commands show and save: progress, tables, spreadsheets and staged files."""
