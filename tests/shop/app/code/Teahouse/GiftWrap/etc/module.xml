<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:Module/etc/module.xsd">
    <module name="Teahouse_GiftWrap">
        <sequence>
            <module name="Kettle_Checkout"/>
        </sequence>
    </module>
</config>
