<?xml version="1.0"?>
<config>
    <indexer id="tea_stock" class="Rival\Second\Worker"/>
</config>
