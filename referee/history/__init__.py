"""Looking back over matches: standings, records, exports."""
