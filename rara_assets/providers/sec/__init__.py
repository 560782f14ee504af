"""SEC EDGAR: filings, their documents and XBRL facts."""
