/** A first schema, with a column of each role. */
export function schemaTemplate(name: string): string {
  return `{
  "schemaName": ${JSON.stringify(name)},
  "enableColumnBasedNullHandling": true,
  "dimensionFieldSpecs": [
    { "name": "order_id", "dataType": "LONG" },
    { "name": "product", "dataType": "STRING" }
  ],
  "metricFieldSpecs": [
    { "name": "amount", "dataType": "DOUBLE" }
  ],
  "dateTimeFieldSpecs": [
    {
      "name": "ordered_at",
      "dataType": "TIMESTAMP",
      "format": "1:MILLISECONDS:TIMESTAMP",
      "granularity": "1:MILLISECONDS"
    }
  ]
}`;
}

/** The least that Pinot accepts. It names no column, so it fits whatever the schema becomes. */
export function configTemplate(name: string): string {
  return `{
  "tableName": ${JSON.stringify(name)},
  "tableType": "OFFLINE",
  "segmentsConfig": {
    "replication": "1"
  },
  "tenants": {},
  "tableIndexConfig": {},
  "metadata": {}
}`;
}
