"""The Airflow 3 provider. Airflow imports this at every start, so it imports nothing itself."""
