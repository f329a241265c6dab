<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <type name="Magento\Config\Model\Config\TypePool">
        <arguments>
            <argument name="sensitive" xsi:type="array">
                <item name="tea/supplier/account" xsi:type="string">1</item>
                <item name="tea/supplier/name" xsi:type="string">0</item>
            </argument>
        </arguments>
    </type>
</config>
