<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <menu>
        <add id="Teahouse_Club::cards" title="Cards" module="Teahouse_Club" resource="Teahouse_Club::cards"/>
    </menu>
</config>
