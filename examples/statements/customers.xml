<customers>
  <customer id="1"><name><first>Ada</first><last>Lovelace</last></name></customer>
  <customer id="2"><name><first>Alan</first><last>Turing</last></name></customer>
</customers>
