# Writes a script over awkward files, and into want/ what Tenon's own engine makes of them.
cp "$ROOT/tests/sql/files.tenon" main.tenon
printf '%s\n' 'id,customer,placed,quantity,UNIT PRICE,note,other' '1,7,29/02/2024,3,1.5,"a ""b"", c",x' '2,8,,2,-0.05,"",' ',,,,,,' \
  '3,7,31/12/1999,,2,,' '4,,01/01/0001,1,9999999.99,"two' 'lines",' '5,9,01/03/2024,1,1, back\slash ,' >orders.csv
printf '%s\n' '{"id":7,"name":{"first":" Émile\u00a0","last":"Straße"},"since":"2024-01-09T14:09:08.250+09:00"}' \
  '{"id":8,"name":null,"other":[1]}' >customers.jsonl
mkdir want
tenon run main.tenon --out lines=want/lines.csv --out totals=want/totals.jsonl
