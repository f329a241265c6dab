<?xml version="1.0"?>
<config>
    <broker topic="tea.served" type="db" exchange="magento-db">
        <queue name="trays" consumer="tea.waiter"/>
        <queue name="ignored" consumer="tea.plain"/>
    </broker>
</config>
