<?xml version="1.0"?>
<config>
    <view id="tea_stock" class="Rival\Second\Worker" group="indexer">
        <subscriptions><table name="tea_pot" entity_column="label"/></subscriptions>
    </view>
</config>
