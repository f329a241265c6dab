<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <type name="Kettle\Checkout\Model\Cart">
        <plugin name="wrapping_fee" type="Teahouse\GiftWrap\Plugin\WrappingFee" sortOrder="20"/>
    </type>
</config>
