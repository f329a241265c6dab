<?xml version="1.0"?>
<routes xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <route url="/V1/club/stamps" method="POST">
        <service class="Teahouse\Club\Api\CardInterface" method="addStamp"/>
        <resources>
            <resource ref="Teahouse_Club::cards"/>
        </resources>
    </route>
</routes>
