<?xml version="1.0"?>
<config>
    <consumer name="tea.brewer" queue="orders" connection="db" handler="Rival\First\Worker::run"/>
    <consumer name="tea.plain" queue="orders" connection="db"/>
</config>
