<?xml version="1.0"?>
<config>
    <view id="tea_price" class="Rival\First\Worker" group="indexer">
        <subscriptions><table name="tea_pot" entity_column="pot_id"/></subscriptions>
    </view>
    <view id="tea_stock" class="Rival\First\Worker" group="indexer">
        <subscriptions><table name="tea_pot" entity_column="pot_id"/></subscriptions>
    </view>
</config>
