<?xml version="1.0"?>
<config>
    <publisher topic="tea.ordered">
        <connection name="db" exchange="magento-db"/>
    </publisher>
</config>
