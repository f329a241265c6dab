<?xml version="1.0"?>
<config>
    <indexer id="tea_price" view_id="tea_price" class="Rival\First\Worker">
        <title>Tea Prices</title>
        <dependencies><indexer id="tea_stock"/></dependencies>
    </indexer>
    <indexer id="tea_search" view_id="tea_search" class="Rival\First\Worker">
        <title>Tea Search</title>
    </indexer>
    <indexer id="tea_stock" view_id="tea_stock" class="Rival\First\Worker">
        <title>Tea Stock</title>
    </indexer>
</config>
