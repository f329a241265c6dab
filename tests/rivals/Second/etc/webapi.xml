<?xml version="1.0"?>
<routes>
    <route url="/V1/pots/:id" method="GET">
        <service class="Rival\Second\Worker" method="execute"/>
        <resources><resource ref="self"/></resources>
    </route>
</routes>
