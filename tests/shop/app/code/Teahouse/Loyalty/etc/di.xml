<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <type name="Kettle\Checkout\Model\Cart">
        <plugin name="member_discount" type="Teahouse\Loyalty\Plugin\MemberDiscount" sortOrder="10"/>
    </type>
    <type name="Kettle\Shipping\Api\CarrierInterface">
        <plugin name="free_shipping" type="Teahouse\Loyalty\Plugin\FreeShipping"/>
    </type>
    <type name="Teahouse\Loyalty\Plugin\MemberDiscount">
        <arguments>
            <argument name="percent" xsi:type="number">10</argument>
        </arguments>
    </type>
</config>
