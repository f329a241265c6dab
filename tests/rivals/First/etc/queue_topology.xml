<?xml version="1.0"?>
<config>
    <exchange name="magento-db" type="topic" connection="db">
        <binding id="tea" topic="tea.ordered" destinationType="queue" destination="orders"/>
    </exchange>
</config>
