<?xml version="1.0"?>
<routes>
    <route url="/V1/warmers" method="GET">
        <service class="Rival\Off\Worker" method="execute"/>
        <resources><resource ref="anonymous"/></resources>
    </route>
</routes>
