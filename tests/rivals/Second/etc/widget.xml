<?xml version="1.0"?>
<widgets xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <widget id="tea_of_the_day">
        <parameters>
            <parameter name="sku" xsi:type="text" required="true"><label>SKU</label></parameter>
        </parameters>
    </widget>
</widgets>
