<?xml version="1.0" encoding="UTF-8"?>
<customers>
  <customer name="Abara &amp; Sons">
    <order id="1" units="5">
      <item>
        <sku>A-1</sku>
        <quantity>2</quantity>
      </item>
      <item>
        <sku>B-7</sku>
        <quantity>3</quantity>
      </item>
    </order>
    <order id="3" units="10">
      <item>
        <sku>A-1</sku>
        <quantity>10</quantity>
      </item>
    </order>
  </customer>
  <customer name="Novak">
    <order id="2" units="1">
      <item>
        <sku>B-7</sku>
        <quantity>1</quantity>
      </item>
    </order>
  </customer>
</customers>
