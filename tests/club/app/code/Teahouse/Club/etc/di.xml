<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <preference for="Teahouse\Club\Api\CardInterface" type="Teahouse\Club\Model\Card"/>
    <type name="Teahouse\Club\Api\CardInterface">
        <plugin name="doubler" type="Teahouse\Club\Plugin\Doubler"/>
    </type>
    <type name="Teahouse\Club\Block\Badge">
        <arguments>
            <argument name="card" xsi:type="object">Teahouse\Club\Model\Card\Proxy</argument>
        </arguments>
    </type>
    <type name="Teahouse\Club\Model\Card">
        <arguments>
            <argument name="slots" xsi:type="number">12</argument>
        </arguments>
    </type>
    <type name="Teahouse\Club\Model\GoldCard">
        <arguments>
            <argument name="slots" xsi:type="number">6</argument>
        </arguments>
    </type>
    <virtualType name="ClubSmallCard" type="Teahouse\Club\Model\Card">
        <arguments>
            <argument name="slots" xsi:type="number">2</argument>
        </arguments>
    </virtualType>
    <virtualType name="Teahouse\Club\Model\Virtual\Trial" type="Teahouse\Club\Model\Card"/>
    <type name="Teahouse\Club\Model\Album">
        <arguments>
            <argument name="slots" xsi:type="number">99</argument>
            <argument name="cards" xsi:type="array">
                <item name="small" xsi:type="object">ClubSmallCard</item>
                <item name="spare" xsi:type="string">ClubSmallCard</item>
                <item name="trial" xsi:type="object">Teahouse\Club\Model\Virtual\Trial</item>
            </argument>
        </arguments>
    </type>
</config>
