<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <body>
        <referenceContainer name="content">
            <block class="Teahouse\Club\Block\Badge" name="club.badge" template="Teahouse_Club::badge.phtml" ifconfig="club/cards/enabled">
                <action method="shine"/>
                <block name="club.stamp"/>
                <block name="club.date" after="club.stamp"/>
            </block>
        </referenceContainer>
    </body>
</page>
